#include "core/end_signals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>

namespace warpscope {
namespace {

std::atomic<int> received_signal = 0;

// Ends the process by the signal that was received, so that its parent sees the usual status.
[[noreturn]] void end_by_signal() {
  sigset_t only{};
  sigaddset(&only, received_signal);
  std::signal(received_signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(received_signal);
  std::_Exit(128 + received_signal);
}

}  // namespace

EndSignals::EndSignals() : stop_(eventfd(0, EFD_CLOEXEC)) {
  sigset_t taken{};
  for (const int number : {SIGTERM, SIGHUP, SIGINT}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&taken, number);
  }
  Descriptor signals(signalfd(-1, &taken, SFD_CLOEXEC));
  pthread_sigmask(SIG_BLOCK, &taken, &earlier_mask_);
  watcher_ = std::thread([this, signals = std::move(signals)] { watch(signals); });
}

EndSignals::~EndSignals() {
  eventfd_write(stop_.get(), 1);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void EndSignals::watch(const Descriptor& signals) {
  std::array waited{pollfd{signals.get(), POLLIN, 0}, pollfd{stop_.get(), POLLIN, 0}};
  while (poll(waited.data(), waited.size(), -1) < 0) {
  }
  signalfd_siginfo signal{};
  if (waited[0].revents == 0 || read(signals.get(), &signal, sizeof signal) < 0) return;
  {
    const std::scoped_lock lock(mutex_);
    received_signal = static_cast<int>(signal.ssi_signo);
    if (!wake_) end_by_signal();
    wake_();
  }
  std::this_thread::sleep_for(std::chrono::seconds(20));
  end_by_signal();
}

bool EndSignals::received() { return received_signal != 0; }

EndSignals::Hold::Hold(EndSignals& signals, std::function<void()> wake) : signals_(signals) {
  const std::scoped_lock lock(signals_.mutex_);
  signals_.wake_ = std::move(wake);
}

EndSignals::Hold::~Hold() {
  const std::scoped_lock lock(signals_.mutex_);
  if (received()) end_by_signal();
  signals_.wake_ = {};
}

}  // namespace warpscope
