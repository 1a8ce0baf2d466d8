#include "base/os/fed_program.h"

#include <cerrno>
#include <system_error>
#include <utility>

namespace isolens::os {
namespace {

std::FILE* create_log() {
  std::FILE* const log = std::tmpfile();
  if (log == nullptr) throw std::system_error(errno, std::generic_category());
  return log;
}

}  // namespace

FedProgram::FedProgram(std::vector<std::string> words)
    : log_(create_log(), std::fclose), process_(std::move(words), log_.get()) {}

bool FedProgram::feed(std::span<const std::byte> bytes) {
  const Progress never_cancelled;
  return process_.send(bytes, never_cancelled, std::chrono::seconds::max());
}

std::string FedProgram::messages(size_t most_bytes) const {
  if (std::fseek(log_.get(), 0, SEEK_SET) != 0) return "";
  std::string text(most_bytes, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), log_.get()));
  return text;
}

}  // namespace isolens::os
