// Asks for the next pair's blocks a cache line at a time, between the multiplications. Asked for
// all at once, they would fill the queue of misses and stall the processor.
#pragma once

namespace kokkr::detail {

class Prefetcher {
 public:
  Prefetcher(const void* a, const void* x)
      : a_(static_cast<const char*>(a)), x_(static_cast<const char*>(x)) {}

  void advance() {
    __builtin_prefetch(a_);
    __builtin_prefetch(x_);
    a_ += 64;
    x_ += 64;
  }

 private:
  const char* a_;
  const char* x_;
};

}  // namespace kokkr::detail
