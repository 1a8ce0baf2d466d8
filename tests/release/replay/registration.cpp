#include "tests/release/replay/registration.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_test_invoker.hpp>

#include "tests/release/releases.h"
#include "tests/support/backends.h"

namespace isolens::test::release {
namespace {

class Invoker : public Catch::ITestInvoker {
 public:
  Invoker(TopicTest test, Topic topic, std::string backend)
      : test_(test), topic_(std::move(topic)), backend_(std::move(backend)) {}

  void invoke() const override {
    // The library is asked and not the program, so that a program that cannot use the GPU fails.
    if (backend_ == "cuda") testing::cuda_or_skip();
    test_(topic_, backend_);
  }

 private:
  TopicTest test_;
  Topic topic_;
  std::string backend_;
};

void register_test(const std::string& what, TopicTest test, const Topic& topic, const std::string& backend) {
  const std::string name =
      topic.release.filename().string() + " " + topic.name + ": " + what + " (" + backend + ")";
  const Catch::AutoReg registration(Catch::Detail::make_unique<Invoker>(test, topic, backend),
                                    CATCH_INTERNAL_LINEINFO, {},
                                    {name, backend == "cuda" ? "[release][gpu]" : "[release]"});
}

}  // namespace

bool register_for_topics(const std::string& what, TopicTest test,
                         const std::function<bool(const Topic&)>& is_wanted) {
  for (const std::filesystem::path& release : recorded_releases()) {
    for (const Topic& topic : topics_of(release)) {
      if (is_wanted && !is_wanted(topic)) continue;
      for (const char* backend : {"cpu", "cuda"}) register_test(what, test, topic, backend);
    }
  }
  return true;
}

}  // namespace isolens::test::release
