#pragma once

#include <memory>

namespace isolens {

/// A value that may be large, yet is cheap to copy and to compare while nobody changes it.
template <class T>
class SharedValue {
 public:
  SharedValue() = default;
  explicit SharedValue(T value) : value_(std::make_shared<const T>(std::move(value))) {}

  const T& operator*() const {
    static const T empty{};
    return value_ ? *value_ : empty;
  }
  const T* operator->() const { return &**this; }

  /// Calls `change` with a copy, which then takes this one's place. Other holders keep the earlier value.
  template <class Change>
  void edit(Change change) {
    T copy = **this;
    change(copy);
    *this = SharedValue(std::move(copy));
  }

  bool operator==(const SharedValue& other) const { return value_ == other.value_ || **this == *other; }

 private:
  std::shared_ptr<const T> value_;
};

}  // namespace isolens
