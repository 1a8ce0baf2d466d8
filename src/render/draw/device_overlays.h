// What lies over slices, whether they are seen flat or among the surfaces.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "kernels/shared/shade/slice_overlay.h"
#include "render/labels/label_cache.h"
#include "scene/draw_list.h"

namespace isolens {

struct OverlaySource {
  kernels::SliceOverlay::Kind kind = kernels::SliceOverlay::Kind::heat;
  /// Greys read its range as the window. Labels read only its volume and frame.
  HeatDraw values;
  LabelMesh labels;
  std::shared_ptr<const LabelPalette> palette;

  bool operator==(const OverlaySource&) const = default;
};

/// The label maps come first, and then the heat maps. Only a flat slice can have outlines.
std::vector<OverlaySource> overlay_sources(const Scene& scene, const DrawList& list, const LabelCache& labels,
                                           bool is_flat);

/// Overlays, and the volumes that they read, in the back end's memory.
class DeviceOverlays {
 public:
  DeviceOverlays(const std::shared_ptr<kernels::Memory>& memory, LabelCache& labels)
      : memory_(memory), labels_(labels), colours_(memory), overlays_(memory) {}

  /// Gives what one slice shows of a volume that follows the view.
  using PatchOf = std::function<std::shared_ptr<const Volume>(const HeatDraw& values, size_t slice)>;

  /// Makes the overlays once for each of `to_world`, which take a slice's points to the world. They last
  /// until the next call. Without `patch_of`, a volume that follows the view shows its overview.
  std::vector<kernels::SliceOverlays> load(std::span<const OverlaySource> sources,
                                           std::span<const glm::dmat4> to_world, float line_width,
                                           const PatchOf& patch_of = {});

 private:
  struct Frame {
    Frame(HeatDraw shown, std::shared_ptr<const LabelPalette> coded_by,
          const std::shared_ptr<kernels::Memory>& memory, const FrameVoxels& host)
        : values(std::move(shown)),
          palette(std::move(coded_by)),
          loaded(memory, *values.volume, host.voxels(), host.bytes()) {}

    HeatDraw values;
    /// If there is one, the voxels are its codes.
    std::shared_ptr<const LabelPalette> palette;
    DeviceVoxels loaded;
  };

  /// Moves the frame out of `earlier`, if it is there.
  const DeviceVoxels& frame_for(const HeatDraw& values, const std::shared_ptr<const LabelPalette>& palette,
                                std::list<Frame>& earlier);

  std::shared_ptr<kernels::Memory> memory_;
  LabelCache& labels_;
  std::list<Frame> frames_;
  kernels::Buffer<Colour> colours_;
  kernels::Buffer<kernels::SliceOverlay> overlays_;
};

}  // namespace isolens
