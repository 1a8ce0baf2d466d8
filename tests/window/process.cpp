#include "tests/window/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace isolens::test {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

long switches_of(const std::filesystem::path& thread) {
  long count = 0;
  std::ifstream status(thread / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.find("ctxt_switches:") != std::string::npos) count += std::stol(line.substr(line.find(':') + 1));
  }
  return count;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  // A sanitizer makes a fit some fifteen times as slow.
  constexpr std::chrono::seconds patience(600);
#else
  constexpr std::chrono::seconds patience(90);
#endif
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Process::Process(std::vector<std::string> command, const std::map<std::string, std::string>& variables,
                 const std::filesystem::path& folder, const std::filesystem::path& log) {
  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables)
    environment.push_back(std::string(name).append("=").append(value));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string inherited = *entry;
    if (!variables.contains(inherited.substr(0, inherited.find('=')))) environment.push_back(inherited);
  }
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> entries = pointers_to(environment);

  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + command.front());
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (output >= 0 && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
      chdir(folder.c_str()) == 0) {
    execve(arguments.front(), arguments.data(), entries.data());
  }
  _exit(127);
}

Process::~Process() {
  if (exit_code()) return;
  kill(id_, SIGTERM);
  kill(id_, SIGCONT);
  waitpid(id_, nullptr, 0);
}

std::optional<int> Process::exit_code() {
  if (int status = 0; !exit_code_ && waitpid(id_, &status, WNOHANG) == id_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_code_;
}

void Process::while_paused(const std::function<void()>& action) const {
  kill(id_, SIGSTOP);
  waitpid(id_, nullptr, WUNTRACED);
  action();
  kill(id_, SIGCONT);
}

long Process::context_switches() const {
  long count = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task"))
    count += switches_of(thread.path());
  return count;
}

long Process::main_thread_switches() const { return switches_of("/proc/" + std::to_string(id_)); }

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0) return std::filesystem::absolute(program);
  }
  return std::nullopt;
}

}  // namespace isolens::test
