#include "base/background.h"

#include "script/interrupt.h"

#include <QCoreApplication>

#include <condition_variable>

namespace devs::gui {
namespace {

using namespace std::chrono_literals;

struct DetachedThreads {
  std::mutex mutex;
  std::condition_variable ended;
  int running = 0;
};

/// Each thread shares it, so that it outlives one that is still stuck at exit.
const std::shared_ptr<DetachedThreads>& detachedThreads() {
  static const auto threads = [] {
    qAddPostRoutine([] {
      DetachedThreads& all = *detachedThreads();
      std::unique_lock lock(all.mutex);
      all.ended.wait_for(lock, 1s, [&] { return all.running == 0; });
    });
    return std::make_shared<DetachedThreads>();
  }();
  return threads;
}

} // namespace

void startDetached(std::function<void()> work) {
  const auto& threads = detachedThreads();
  const std::scoped_lock starting(threads->mutex);
  std::thread([threads, work = std::move(work)]() mutable {
    work();
    work = nullptr;
    const std::scoped_lock ending(threads->mutex);
    --threads->running;
    threads->ended.notify_all();
  }).detach();
  ++threads->running;
}

bool anyDetachedRunning() {
  const std::scoped_lock lock(detachedThreads()->mutex);
  return detachedThreads()->running > 0;
}

void Channel::start(std::function<void()> work) {
  startDetached([token = interruption(), work = std::move(work)] {
    const script::InterruptScope interruptible(token);
    work();
  });
}

void Channel::post(std::function<void()> call) {
  const std::scoped_lock lock(mutex_);
  if (closed_) {
    return;
  }
  // Qt's queue orders the two threads already, but ThreadSanitizer sees that only through a lock of our own.
  static std::mutex handover;
  const std::scoped_lock sending(handover);
  auto deliver = [self = shared_from_this(), call = std::move(call)] {
    handover.lock();
    handover.unlock();
    if (!self->closed_) {
      call();
    }
  };
  QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(deliver), Qt::QueuedConnection);
}

void Channel::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  lock.unlock(); // Interrupting waits for any StuckHandler, which may be posting.
  interrupt();
}

} // namespace devs::gui
