#include "experiment/cluster.h"

#include "experiment/launcher.h"

#include <QCoreApplication>
#include <QLibrary>

#include <thread>

namespace devs::experiment {

namespace {

/// The first character of a message.
namespace word {
/// From the leader: load the study with this fingerprint, make this run, go home.
constexpr char start = 'S';
constexpr char run = 'R';
constexpr char dismiss = 'D';
/// To the leader: this many threads are free, an outcome, why the study is unusable here, and the last message.
constexpr char ready = 'Y';
constexpr char outcome = 'O';
constexpr char fault = 'F';
constexpr char bye = 'B';
} // namespace word

/// MPI's own waiting spins, which would take a core from the runs.
constexpr std::chrono::microseconds pollInterval(500);

std::string fingerprintOf(const Study& study) {
  return QCoreApplication::applicationVersion().toStdString() + study.modelFingerprint() + study.designFingerprint() +
         study.valuesFingerprint() + study.pluginsFingerprint() + std::to_string(study.design().replications);
}

} // namespace

std::unique_ptr<Cluster> Cluster::join() {
  const int launched = launchedCount();
  if (launched <= 1) {
    return nullptr;
  }
  QLibrary module(QCoreApplication::applicationDirPath() + "/../lib/devs-studio/mpi.so");
  // Open MPI's own plugins look its symbols up in the whole process.
  module.setLoadHints(QLibrary::ExportExternalSymbolsHint);
  const auto joinRanks = reinterpret_cast<decltype(&devsJoinRanks)>(module.resolve("devsJoinRanks"));
  if (joinRanks == nullptr) {
    throw std::runtime_error("this copy of devs cannot run under MPI: " + module.errorString().toStdString());
  }
  claimTheTasksOneJoin();
  std::unique_ptr<Ranks> ranks(joinRanks());
  if (ranks->count() != launched) {
    throw std::runtime_error(std::to_string(launched) + " processes were started, but MPI joined only " +
                             std::to_string(ranks->count()) + ". Use Open MPI's mpirun, or srun --mpi=pmix");
  }
  return std::make_unique<Cluster>(std::move(ranks));
}

Cluster::~Cluster() {
  if (!leads()) {
    ranks_->send(0, {word::bye});
    return;
  }
  for (int rank = 1; rank < ranks_->count(); ++rank) {
    ranks_->send(rank, {word::dismiss});
  }
  for (int present = ranks_->count() - 1; present > 0;) {
    if (const auto message = ranks_->receive()) {
      present -= message->text[0] == word::bye ? 1 : 0;
    } else {
      std::this_thread::sleep_for(pollInterval);
    }
  }
}

void Cluster::lead(const std::shared_ptr<const Study>& study, std::span<const Run> runs, unsigned jobs,
                   const Collector& collector) {
  if (threads_.empty()) {
    threads_.resize(static_cast<std::size_t>(ranks_->count()));
    const std::string fingerprint = fingerprintOf(*study);
    for (int rank = 1; rank < ranks_->count(); ++rank) {
      ranks_->send(rank, word::start + fingerprint);
    }
  }
  Pool pool(study, jobs);
  std::size_t handedOut = 0;
  const auto handOut = [&](int rank, std::size_t count) {
    for (; count > 0 && handedOut < runs.size(); --count, ++handedOut) {
      if (rank == 0) {
        pool.submit(runs[handedOut]);
      } else {
        ranks_->send(rank, word::run + std::to_string(runs[handedOut].point) + ' ' +
                               std::to_string(runs[handedOut].replication));
      }
    }
  };
  for (int rank = 0; rank < ranks_->count(); ++rank) {
    handOut(rank, rank == 0 ? jobs : threads_[static_cast<std::size_t>(rank)]);
  }
  for (std::size_t left = runs.size(); left > 0;) {
    std::vector<Outcome> outcomes = pool.collect(pollInterval);
    handOut(0, outcomes.size());
    // A bounded number of messages at a time, so that the collector hears of them soon.
    for (std::optional<Ranks::Message> message;
         std::ssize(outcomes) <= ranks_->count() + jobs && (message = ranks_->receive());) {
      const std::string body = message->text.substr(1);
      if (message->text[0] == word::ready) {
        threads_[static_cast<std::size_t>(message->from)] = std::stoul(body);
        handOut(message->from, std::stoul(body));
      } else if (message->text[0] == word::outcome) {
        outcomes.push_back(decode(body).value());
        handOut(message->from, 1);
      } else {
        throw std::runtime_error("rank " + std::to_string(message->from) + ": " + body);
      }
    }
    left -= outcomes.size();
    if (!collector(std::move(outcomes))) {
      return;
    }
  }
}

void Cluster::serve(const std::function<Assignment()>& load) {
  std::optional<Pool> pool;
  const auto start = [&](const std::string& fingerprint) {
    const auto [study, jobs] = load();
    if (fingerprintOf(*study) != fingerprint) {
      throw std::runtime_error("its model, input, options, plugins or version of devs are not those of rank 0");
    }
    pool.emplace(study, jobs);
    return jobs;
  };
  while (true) {
    const std::optional<Ranks::Message> message = ranks_->receive();
    if (!message && pool) {
      for (const Outcome& outcome : pool->collect(pollInterval)) {
        ranks_->send(0, word::outcome + encode(outcome));
      }
    } else if (!message) {
      std::this_thread::sleep_for(pollInterval);
    } else if (message->text[0] == word::run) {
      const std::string& text = message->text;
      pool->submit({std::stoull(text.substr(1)), std::stoull(text.substr(text.find(' ')))});
    } else if (message->text[0] == word::start) {
      try {
        ranks_->send(0, word::ready + std::to_string(start(message->text.substr(1))));
      } catch (const std::exception& error) {
        ranks_->send(0, word::fault + std::string(error.what()));
      }
    } else {
      return;
    }
  }
}

} // namespace devs::experiment
