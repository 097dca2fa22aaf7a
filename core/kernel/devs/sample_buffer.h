#pragma once

#include <devs/time.h>
#include <devs/value.h>

#include <vector>

namespace devs {

/// Samples of one kind, which are noted at less cost than a call, and then read in bulk. Of a number it keeps the time
/// and the value, and of anything else only the time.
class SampleBuffer {
public:
  struct Entry {
    Ticks time;
    /// Those of a `double` or of a `std::int64_t`.
    std::int64_t bits;
  };

  SampleBuffer() = default;
  SampleBuffer(SampleBuffer&&) = default;
  SampleBuffer& operator=(SampleBuffer&&) = default;

  /// Returns false, and does nothing, if it is full or the value is of another kind.
  [[gnu::always_inline]] bool take(Ticks time, const Value& value) {
    if (value.kind() != kind_ || next_ == end_) [[unlikely]] {
      return false;
    }
    Entry* const entry = next_++;
    *entry = {time, std::bit_cast<std::int64_t>(value.data_)};
    return true;
  }
  [[nodiscard]] Value::Kind kind() const { return kind_; }
  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), next_}; }
  void clear() { next_ = entries_.data(); }
  /// Clears it too. It takes nothing before this.
  void open(Value::Kind kind, std::size_t room) {
    entries_.resize(std::max(room, entries_.size()));
    kind_ = kind;
    next_ = entries_.data();
    end_ = next_ + room;
  }

private:
  Value::Kind kind_ = Value::Kind::None;
  Entry* next_ = nullptr;
  Entry* end_ = nullptr;
  std::vector<Entry> entries_;
};

} // namespace devs
