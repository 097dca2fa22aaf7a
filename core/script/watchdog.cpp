#include "script/watchdog.h"

#include "script/interrupt.h"
#include "script/sandbox.h"
#include "script/stuck.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <pthread.h>
#include <thread>
#include <vector>

namespace devs::script {

class Watchdog {
public:
  /// Never destroyed, as a thread that is stuck in a script may outlive `main`.
  static Watchdog& instance() {
    static auto* const watchdog = new Watchdog;
    return *watchdog;
  }

  std::recursive_mutex mutex;
  std::condition_variable_any wake;
  std::vector<Watch*> watches;
  bool awake = false;

private:
  Watchdog() {
    start();
    pthread_atfork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); },
                   [] { instance().restartInChild(); });
  }

  void start() {
    std::thread([this] { watchCalls(); }).detach();
  }

  /// A fork, as Python's multiprocessing makes, keeps only the thread that called it. The locks still name the others.
  void restartInChild() {
    std::construct_at(&mutex);
    std::construct_at(&wake);
    std::erase_if(watches, [](const Watch* watch) { return watch->thread_ != std::this_thread::get_id(); });
    awake = true;
    start();
  }

  [[noreturn]] void watchCalls() {
    using Seconds = std::chrono::duration<double>;
    constexpr Seconds period(0.05);
    std::unique_lock lock(mutex);
    while (true) {
      wake.wait(lock, [this] { return awake; });
      const auto start = std::chrono::steady_clock::now();
      lock.unlock();
      std::this_thread::sleep_for(period);
      lock.lock();
      // Time for which the whole process was suspended is not the script's doing.
      const Seconds slept = std::min<Seconds>(std::chrono::steady_clock::now() - start, 10 * period);
      awake = false;
      for (Watch* watch : watches) {
        awake |= watch->inspect(slept.count());
      }
    }
  }
};

Watch& Watch::ofThisThread() {
  thread_local Watch watch;
  return watch;
}

std::unique_lock<std::recursive_mutex> Watch::lock() { return std::unique_lock(Watchdog::instance().mutex); }

Watch::Watch() {
  const auto guard = lock();
  Watchdog::instance().watches.push_back(this);
}

Watch::~Watch() {
  const auto guard = lock();
  std::erase(Watchdog::instance().watches, this);
}

void Watch::report() {
  const auto guard = lock();
  mustReport_ = interrupted_;
  abortIfInterrupted();
  Watchdog::instance().awake = true;
  Watchdog::instance().wake.notify_one();
}

void Watch::abortIfInterrupted() {
  if (Sandbox* sandbox = running_; sandbox != nullptr && interrupted_) {
    sandbox->abort(LimitHit::Interrupt);
  }
}

bool Watch::inspect(double secondsSinceLast) {
  constexpr double secondsToUnwind = 1;
  Sandbox* sandbox = running_;
  if (const std::uint64_t call = calls_; call != inspectedCall_) {
    inspectedCall_ = call;
    secondsInCall_ = 0;
    stuckReported_ = false;
    return true;
  }
  if (sandbox == nullptr) {
    // `enter` has no fence, so a call that begins just now may miss the flag. One more round will see that call.
    return !mustReport_.exchange(true);
  }
  abortIfInterrupted();
  secondsInCall_ += secondsSinceLast;
  const double overrun = secondsInCall_ - sandbox->limits().secondsPerCall;
  if (overrun > 0) {
    sandbox->abort(LimitHit::Time);
  }
  if (overrun > secondsToUnwind && onStuck_ && !std::exchange(stuckReported_, true)) {
    onStuck_(sandbox->stuckMessage(), sandbox->path());
  }
  return true;
}

StuckHandler::StuckHandler(std::function<void(const std::string& message, const std::string& path)> handler) {
  const auto guard = Watch::lock();
  Watch::ofThisThread().onStuck_ = std::move(handler);
}

StuckHandler::~StuckHandler() {
  const auto guard = Watch::lock();
  Watch::ofThisThread().onStuck_ = nullptr;
}

InterruptScope::InterruptScope(const std::stop_token& token) {
  callback_.emplace(token, [&watch = Watch::ofThisThread()] {
    const auto guard = Watch::lock();
    watch.interrupted_ = true;
    watch.mustReport_ = true;
    watch.abortIfInterrupted();
  });
}

InterruptScope::~InterruptScope() {
  callback_.reset();
  const auto guard = Watch::lock();
  Watch::ofThisThread().interrupted_ = false;
}

} // namespace devs::script
