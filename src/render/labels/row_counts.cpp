#include "render/labels/row_counts.h"

#include <utility>

namespace isolens {

using kernels::prefix_group;

RowCounts::RowCounts(kernels::Backend& backend, size_t rows, size_t kinds)
    : backend_(backend),
      groups_per_kind_((rows + prefix_group - 1) / prefix_group),
      kinds_(kinds),
      counts_(backend.memory(), kinds * groups_per_kind_ * prefix_group),
      groups_(backend.memory(), kinds * groups_per_kind_) {}

kernels::PrefixSums RowCounts::of_kind(size_t kind) const {
  return {counts_.data() + kind * groups_per_kind_ * prefix_group, groups_.data() + kind * groups_per_kind_};
}

void RowCounts::start() {
  // No row fills the end of the last group.
  for (size_t kind = 0; kind < kinds_; ++kind) {
    backend_.memory()->clear(of_kind(kind).counts + (groups_per_kind_ - 1) * prefix_group,
                             prefix_group * sizeof(uint32_t));
  }
}

std::vector<uint64_t> RowCounts::sum(size_t kinds) {
  backend_.for_each(kinds * groups_per_kind_, {kernels::SumGroups{counts_.data(), groups_.data()}});
  std::vector<uint32_t> groups = groups_.download(kinds * groups_per_kind_);
  std::vector<uint64_t> totals(kinds);
  for (size_t group = 0; group < groups.size(); ++group) {
    uint64_t& total = totals[group / groups_per_kind_];
    total += std::exchange(groups[group], static_cast<uint32_t>(total));
  }
  groups_.upload(groups);
  return totals;
}

uint64_t RowCounts::sum_kind(size_t kind, size_t count) {
  const size_t wanted = (count + prefix_group - 1) / prefix_group;
  uint32_t* const totals = groups_.data() + kind * groups_per_kind_;
  backend_.for_each(wanted, {kernels::SumGroups{of_kind(kind).counts, totals}});
  std::vector<uint32_t> groups = groups_.download(groups_.capacity());
  uint64_t total = 0;
  for (uint32_t& group : std::span(groups).subspan(kind * groups_per_kind_, wanted))
    total += std::exchange(group, static_cast<uint32_t>(total));
  groups_.upload(groups);
  return total;
}

}  // namespace isolens
