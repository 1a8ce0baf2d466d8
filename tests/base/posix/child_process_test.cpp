#include "base/os/child_process.h"

#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <csignal>
#include <span>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "base/os/fed_program.h"

namespace isolens::test {
namespace {

using namespace std::chrono_literals;

/// No working child is silent for this long.
constexpr std::chrono::seconds long_timeout = 60s;
/// This is more than a pipe holds.
constexpr size_t large_size = 4 << 20;

std::vector<std::string> script(const std::string& text) { return {"/bin/sh", "-c", text}; }

/// Returns an empty text if that many bytes do not come.
std::string receive(os::Channel& channel, size_t size, std::chrono::seconds timeout = long_timeout) {
  std::string text(size, '\0');
  return channel.receive(std::as_writable_bytes(std::span(text)), Progress(), timeout) ? text : "";
}

TEST_CASE("A child gets its words as they are, with no shell", "[base]") {
  const std::string word = "$HOME; * 'a b'";
  os::ChildProcess child({os::find_program("printf").value().string(), "%s", word});
  CHECK(receive(child, word.size()) == word);
  CHECK(receive(child, 1).empty());
  CHECK(child.finish());
}

TEST_CASE("A child that does not exist says why", "[base]") {
  CHECK_THROWS_AS(os::ChildProcess({"/no/such/program"}), std::system_error);
}

TEST_CASE("A child takes more than a pipe holds, and its messages are kept", "[base]") {
  os::FedProgram child(script("wc -c; echo cause >&2; exit 3"));
  CHECK(child.feed(std::vector<std::byte>(large_size)));
  CHECK(!child.finish());
  CHECK(child.messages().ends_with(std::to_string(large_size) + "\ncause\n"));
}

TEST_CASE("Writing to a child that has gone fails, and does not end the program", "[base]") {
  const auto earlier = std::signal(SIGPIPE, SIG_DFL);
  os::FedProgram child(script("exit 0"));
  CHECK(!child.feed(std::vector<std::byte>(large_size)));
  std::signal(SIGPIPE, earlier);
}

TEST_CASE("A silent child times out, can be cancelled, and is killed when it is dropped", "[base]") {
  int id = 0;
  {
    os::ChildProcess child(script("printf %10d $$; exec sleep 600"));
    id = std::stoi(receive(child, 10));
    CHECK(receive(child, 1, 1s).empty());

    Progress progress;
    const std::jthread canceller([&] {
      std::this_thread::sleep_for(100ms);
      progress.cancel();
    });
    CHECK_THROWS_AS(child.send(std::vector<std::byte>(large_size), progress, long_timeout), Cancelled);
    CHECK(kill(id, 0) == 0);
  }
  CHECK(kill(id, 0) != 0);
}

TEST_CASE("A child survives a closed terminal if its parent does", "[base]") {
  for (const bool is_ignored : {false, true}) {
    CAPTURE(is_ignored);
    const auto earlier = std::signal(SIGHUP, is_ignored ? SIG_IGN : SIG_DFL);
    os::ChildProcess child(script("kill -HUP $$"));
    std::signal(SIGHUP, earlier);
    CHECK(child.finish() == is_ignored);
  }
}

}  // namespace
}  // namespace isolens::test
