#include <devs/memory.h>

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

namespace devs {
namespace {

constexpr std::size_t noLimit = std::numeric_limits<std::size_t>::max();

struct ProcessSize {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t data = 0;
};

ProcessSize processSize() {
  ProcessSize pages;
  std::size_t skipped = 0;
  std::ifstream("/proc/self/statm") >> pages.mapped >> pages.resident >> skipped >> skipped >> skipped >> pages.data;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return {pages.mapped * page, pages.resident * page, pages.data * page};
}

/// What is left of a `ulimit`, of which `used` is taken.
std::size_t leftOf(int resource, std::size_t used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return noLimit;
  }
  return limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, used);
}

std::size_t leftOnMachine() {
  std::ifstream table("/proc/meminfo");
  for (std::string name; table >> name;) {
    if (std::size_t kibibytes = 0; name == "MemAvailable:" && table >> kibibytes) {
      return kibibytes << 10;
    }
  }
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// The lowest limit of the process's control group and of those around it, in either version of the interface.
std::size_t groupLimit() {
  std::size_t lowest = noLimit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool isUnified = line.starts_with("0::");
    if (!isUnified && line.find(":memory:") == std::string::npos) {
      continue;
    }
    const std::filesystem::path mount = isUnified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = std::filesystem::path(line.substr(line.find(":/") + 1)).relative_path();
    for (bool isLast = false; !isLast; group = group.parent_path()) {
      std::ifstream file(mount / group / (isUnified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t bytes = 0; file >> bytes) {
        lowest = std::min(lowest, bytes);
      }
      isLast = group.empty();
    }
  }
  return lowest;
}

} // namespace

std::size_t memoryInUse() { return processSize().resident; }

std::size_t memoryAvailable() {
  static const std::size_t available = [] {
    const ProcessSize size = processSize();
    const std::size_t left =
        std::min({leftOnMachine(), leftOf(RLIMIT_AS, size.mapped), leftOf(RLIMIT_DATA, size.data)});
    return std::min(size.resident + left, groupLimit());
  }();
  return available;
}

std::size_t memoryAllocated() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

void releaseFreeMemory() { malloc_trim(0); }

std::size_t bytesOf(const Value& value) {
  constexpr std::size_t blockOverhead = 16;
  if (value.isText()) {
    return sizeof(Value) + blockOverhead + sizeof(std::string) + value.text().size();
  }
  if (!value.isList() && !value.isRecord()) {
    return sizeof(Value);
  }
  std::size_t bytes = sizeof(Value) + blockOverhead;
  for (const Value& part : value.isList() ? value.items() : value.values()) {
    bytes += bytesOf(part);
  }
  return bytes;
}

} // namespace devs
