#include <catch2/catch_test_macros.hpp>

#include "gui/window/presenters/presenter.h"

namespace isolens::gui {
namespace {

/// Fails on frames wider than its limit.
class NarrowPresenter final : public Presenter {
 public:
  NarrowPresenter(std::string_view name, int limit) : name_(name), limit_(limit) {}
  std::string_view name() const override { return name_; }
  std::string description() const override { return std::string(name_); }
  void present(const Frame& frame) override {
    if (frame.width > limit_) throw kernels::BackendError("too wide");
  }
  const Texture& texture() const override { throw std::logic_error("there is no OpenGL here"); }

 private:
  std::string_view name_;
  int limit_;
};

}  // namespace

TEST_CASE("A presenter that fails gives way to its fallback, and the reason is kept", "[gui]") {
  const auto presenter = with_fallback(std::make_unique<NarrowPresenter>("interop", 10),
                                       std::make_unique<NarrowPresenter>("copy", 100));
  presenter->present({.width = 5});
  CHECK_THROWS_AS(presenter->present({.width = 500}), kernels::BackendError);
  CHECK(presenter->name() == "interop");
  presenter->present({.width = 50});
  CHECK(presenter->name() == "copy");
  CHECK(presenter->description() == "copy\nWhy not interop: too wide");
}

}  // namespace isolens::gui
