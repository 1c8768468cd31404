#include "core/end_signals.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <cstdlib>

namespace warpscope {
namespace {

// A handler may do little more than set an atomic and post a semaphore, so a thread does the rest.
std::atomic<int> received_signal = 0;
sem_t signal_or_end;

void note_signal(int number) {
  received_signal = number;
  sem_post(&signal_or_end);
}

}  // namespace

EndSignals::EndSignals(std::function<void()> wake) {
  sem_init(&signal_or_end, 0, 0);
  watcher_ = std::thread([wake = std::move(wake)] {
    while (sem_wait(&signal_or_end) != 0) {
    }
    if (!received()) return;
    wake();
    std::this_thread::sleep_for(std::chrono::seconds(20));
    end_process();
  });
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGHUP, SIGINT}) {
    sigaction(number, nullptr, &earlier_actions_[number]);
    if (earlier_actions_[number].sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

EndSignals::~EndSignals() {
  for (const auto& [number, action] : earlier_actions_) sigaction(number, &action, nullptr);
  if (received()) end_process();
  sem_post(&signal_or_end);
  watcher_.join();
  sem_destroy(&signal_or_end);
}

bool EndSignals::received() { return received_signal != 0; }

void EndSignals::end_process() {
  std::signal(received_signal, SIG_DFL);
  std::raise(received_signal);
  std::_Exit(128 + received_signal);
}

}  // namespace warpscope
