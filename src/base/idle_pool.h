#pragma once

#include <list>
#include <mutex>
#include <utility>

namespace isolens {

/// Keeps things that are slow to make and serve one thread at a time, such as connections and decoders.
template <class Thing>
class IdlePool {
 public:
  /// Lends one to `use`. If none is idle, it makes one from `arguments`. One whose use throws is dropped.
  template <class Use, class... Arguments>
  void lend(Use use, Arguments&&... arguments) {
    std::list<Thing> own;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) own.splice(own.end(), idle_, idle_.begin());
    use(own.empty() ? own.emplace_back(std::forward<Arguments>(arguments)...) : own.front());
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), own);
  }

 private:
  std::mutex mutex_;
  std::list<Thing> idle_;
};

}  // namespace isolens
