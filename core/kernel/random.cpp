#include <devs/random.h>

namespace devs {
namespace {

/// SplitMix64's finaliser (Steele, Lea and Flood, 2014): nearby inputs give unrelated outputs.
std::uint64_t mix(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

} // namespace

Random::Random(std::uint64_t seed, std::uint64_t replication, std::uint64_t stream)
    : low_(mix(mix(mix(stream) ^ seed) ^ replication)), high_(mix(mix(mix(seed) ^ replication) ^ stream)) {}

std::uint64_t Random::substream(std::uint64_t parent, std::string_view name) {
  std::uint64_t hash = mix(parent ^ name.size());
  for (const char byte : name) {
    hash = mix(hash ^ static_cast<unsigned char>(byte));
  }
  return hash;
}

} // namespace devs
