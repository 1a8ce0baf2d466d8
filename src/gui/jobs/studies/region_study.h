#pragma once

#include <future>
#include <memory>

#include "export/labels/region_table.h"
#include "gui/jobs/studies/study.h"

namespace isolens::gui {

struct Workspace;

struct RegionQuestion {
  /// This is the place in the scene of a label map, or of the surface whose pieces are wanted.
  size_t place = 0;
  bool is_of_pieces = false;
  bool with_meshes = false;
  std::optional<SourceId> intensity;
  int intensity_frame = 0;

  bool operator==(const RegionQuestion&) const = default;
};

/// Keeps a table of regions in step with the scene, one request at a time.
class RegionStudy {
 public:
  /// Call it on each frame.
  void follow(Workspace& workspace, const RegionQuestion& question);

  /// It may be out of date, but is always of the item that was last asked about. Null until there is one.
  const std::shared_ptr<const RegionTable>& table() const { return table_; }
  bool is_current() const { return is_current_; }
  /// Says why there is no table, or is empty.
  const std::string& failure() const { return failure_; }

 private:
  /// What the table depends on. It must not keep a closed volume in memory.
  struct Subject {
    Subject(const Scene& scene, const RegionQuestion& asked);
    bool has_item_of(const Subject& other) const;
    bool operator==(const Subject&) const = default;

    RegionQuestion question;
    ItemId item = ItemId::none;
    std::vector<VolumeVersion> voxels;
    Scene rest;
  };

  void ask(Workspace& workspace, const RegionQuestion& question);
  void take_answers(Workspace& workspace);
  bool is_busy() const { return counting_.is_busy() || meshing_.valid(); }

  std::optional<Subject> asked_;
  std::shared_ptr<const RegionTable> table_;
  std::string failure_;
  bool is_current_ = false;
  /// Voxels are counted on a thread of their own, so that the picture need not wait.
  LatestJob<std::pair<Scene, RegionTable>> counting_;
  std::future<RegionTable> meshing_;
};

}  // namespace isolens::gui
