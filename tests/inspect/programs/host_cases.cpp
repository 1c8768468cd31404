// What a program can do to the process that watches it. The first argument chooses.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

void echo(int count, char** words) {
  for (int i = 0; i < count; ++i) std::printf("[%s]", words[i]);
  char folder[4096];
  std::printf("\n%s\n", getcwd(folder, sizeof folder));
  for (int letter = std::getchar(); letter != EOF; letter = std::getchar()) std::putchar(letter);
  std::fputs("an aside", stderr);
}

void flood() {
  std::puts("first");
  const std::string line(1023, 'x');
  for (int i = 0; i < 20 << 10; ++i) std::puts(line.c_str());
  std::puts("last");
}

void hoard() {
  for (int i = 0; i < 1024; ++i) {
    std::memset(std::malloc(1 << 20), 1, 1 << 20);
    usleep(500);
  }
}

// Prints the ids of two processes that ignore SIGTERM.
void linger(bool parent_too) {
  std::signal(SIGTERM, SIG_IGN);
  const pid_t child = fork();
  if (child != 0) std::printf("%d %d\n", getpid(), child);
  if (child == 0 || parent_too) sleep(100);
}

void scribble() {
  for (int descriptor = 3; descriptor < 10; ++descriptor) dprintf(descriptor, "{\"finding\": 1}\n\xff[\n");
  std::puts("bytes: \xff\xfe");
  for (int descriptor = 0; descriptor < 10; ++descriptor) close(descriptor);
  usleep(50'000);
}

}  // namespace

int main(int count, char** words) {
  const std::string name = words[1];
  if (name == "echo") echo(count, words);
  if (name == "flood") flood();
  if (name == "hoard") hoard();
  if (name == "linger" || name == "abandon") linger(name == "linger");
  if (name == "scribble") scribble();
  if (name == "fail") return 7;
  if (name == "crash" || name == "spin" || name == "deaf") std::puts("so far");
  if (name == "crash") *static_cast<volatile int*>(nullptr) = 1;  // crash
  if (name == "deaf") std::signal(SIGXCPU, SIG_IGN);
  for (volatile bool spins = name == "spin" || name == "deaf"; spins;) continue;  // spin
}
