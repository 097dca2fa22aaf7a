#include "cli/console.h"

#include <csignal>
#include <cstdio>

namespace devs::cli {
namespace {

std::atomic<bool> wasInterrupted = false;

} // namespace

void printError(std::string_view line) {
  const std::string ended = std::string(line) + '\n';
  std::fwrite(ended.data(), 1, ended.size(), stderr);
}

void warn(const std::string& path, std::string_view remark) { printError(path + ": warning: " + std::string(remark)); }

const std::atomic<bool>& interruption() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      wasInterrupted = true;
      std::signal(caught, SIG_DFL);
    });
  }
  return wasInterrupted;
}

} // namespace devs::cli
