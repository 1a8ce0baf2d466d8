// Windows tells of a writer only by refusing to open its file, and asking so could make the writer fail.
#include "base/os/unclosed_writes.h"

namespace isolens::os {

UnclosedWrites::UnclosedWrites() = default;
UnclosedWrites::~UnclosedWrites() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static)
void UnclosedWrites::follow(std::span<const std::filesystem::path> /*files*/) {}
bool UnclosedWrites::has_any() { return false; }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace isolens::os
