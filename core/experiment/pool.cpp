#include "experiment/pool.h"

#include "script/interrupt.h"
#include "script/stuck.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include <pthread.h>

namespace devs::experiment {

/// Shared with the threads, since one that was left behind may outlive the pool.
class Pool::Workers : public std::enable_shared_from_this<Workers> {
public:
  Workers(std::shared_ptr<const Study> study, unsigned jobs) : study_(std::move(study)), jobs_(jobs) {}

  void submit(Run run) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(run);
    if (workers_.size() < jobs_) {
      addWorker();
    }
    workArrived_.notify_one();
  }

  std::vector<Outcome> collect(std::chrono::microseconds patience) {
    std::unique_lock lock(mutex_);
    workDone_.wait_for(lock, patience, [&] { return !outcomes_.empty(); });
    return std::exchange(outcomes_, {});
  }

  void dismiss() {
    dismissed_ = true;
    interrupt_.request_stop();
    std::unique_lock lock(mutex_);
    workArrived_.notify_all();
    workDone_.wait(lock, [&] { return std::ranges::none_of(workers_, &Worker::busy); });
    lock.unlock();
    for (Worker& worker : workers_) {
      if (worker.thread.joinable()) {
        worker.thread.join();
      }
    }
  }

private:
  struct Worker {
    std::thread thread{};
    Run run{};
    bool busy = false;
  };

  /// With the mutex held.
  void addWorker() {
    Worker& worker = workers_.emplace_back();
    worker.thread = std::thread([crew = shared_from_this(), &worker] { crew->work(worker); });
  }

  void work(Worker& worker) {
    const script::StuckHandler handler(
        [&](const std::string& message, const std::string& /*path*/) { leaveBehind(worker, message); });
    const script::InterruptScope interruptible(interrupt_.get_token());
    Study::Lease scenario;
    std::unique_lock lock(mutex_);
    while (true) {
      workArrived_.wait(lock, [&] { return dismissed_ || !waiting_.empty(); });
      if (dismissed_) {
        return;
      }
      worker.run = waiting_.front();
      worker.busy = true;
      waiting_.pop_front();
      lock.unlock();
      std::optional<Outcome> outcome = study_->run(worker.run, scenario, dismissed_);
      lock.lock();
      if (!std::exchange(worker.busy, false)) {
        return;
      }
      if (outcome) {
        outcomes_.push_back(std::move(*outcome));
      }
      workDone_.notify_one();
    }
  }

  void leaveBehind(Worker& worker, const std::string& message) {
    study_->failIfBuilding(worker.run.point, message);
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(worker.busy, false)) {
      return;
    }
    // It spins for ever, and must not slow healthy runs into their time limit.
    const sched_param noPriority{};
    pthread_setschedparam(worker.thread.native_handle(), SCHED_IDLE, &noPriority);
    worker.thread.detach();
    outcomes_.push_back({worker.run.point, worker.run.replication, {}, message});
    workDone_.notify_one();
    if (!dismissed_) {
      addWorker();
    }
  }

  std::shared_ptr<const Study> study_;
  unsigned jobs_;
  std::atomic<bool> dismissed_ = false;
  std::stop_source interrupt_;
  std::mutex mutex_;
  std::condition_variable workArrived_;
  std::condition_variable workDone_;
  std::list<Worker> workers_;
  std::deque<Run> waiting_;
  std::vector<Outcome> outcomes_;
};

Pool::Pool(std::shared_ptr<const Study> study, unsigned jobs)
    : sharedWorkers_(std::make_shared<Workers>(std::move(study), jobs)) {}
Pool::~Pool() { sharedWorkers_->dismiss(); }

void Pool::submit(Run run) { sharedWorkers_->submit(run); }
std::vector<Outcome> Pool::collect(std::chrono::microseconds patience) { return sharedWorkers_->collect(patience); }

void runOnThreads(std::shared_ptr<const Study> study, std::span<const Run> runs, unsigned jobs,
                  const Collector& collector) {
  using namespace std::chrono_literals;
  Pool pool(std::move(study), jobs);
  for (const Run run : runs) {
    pool.submit(run);
  }
  for (std::size_t left = runs.size(); left > 0;) {
    std::vector<Outcome> outcomes = pool.collect(50ms);
    left -= outcomes.size();
    if (!collector(std::move(outcomes))) {
      return;
    }
    // Taking short runs in batches leaves the cores to the workers.
    std::this_thread::sleep_for(left > 0 ? 2ms : 0ms);
  }
}

} // namespace devs::experiment
