// Stands in for TBB's, as parallel_for.h does.
#pragma once

#include <algorithm>
#include <functional>

namespace tbb {

template <class Items, class Order = std::less<>>
void parallel_sort(Items& items, Order order = {}) {
  std::sort(items.begin(), items.end(), order);
}

}  // namespace tbb
