#pragma once

#include <array>
#include <deque>
#include <optional>

#include "render/detail/detail.h"
#include "render/draw/device_overlays.h"
#include "render/marks/device_sprites.h"
#include "render/marks/overlay_renderer.h"
#include "render/surfaces/surface_cache.h"
#include "render/voxels/device_stretch.h"
#include "scene/draw_list.h"
#include "scene/views/slice_layout.h"
#include "volume/value_scale.h"

namespace isolens {

/// Draws the slice views into a picture. The grey planes and the contours are kept apart, so that a new level
/// redraws only the contours, a new window only the planes, and a new camera neither.
class SliceRenderer {
 public:
  SliceRenderer(kernels::Backend& backend, LabelCache& labels, Detail& detail)
      : backend_(backend), label_maps_(labels), detail_(detail) {}

  /// Drops what the scene no longer shows. True when its views differ from the previous scene's.
  bool choose(const Scene& scene, const DrawList& list, uint64_t mesh_generation);
  /// Draws rows [top, bottom) of the chosen scene, whose meshes are fresh. `pixels` is the first of row
  /// `top`. It waits for its work.
  void draw(SurfaceCache& surfaces, const Scene& scene, int top, int bottom, Colour* pixels);
  bool has_contours() const { return !contour_inputs_.contours.empty(); }
  /// Frees all of its memory.
  void trim();

 private:
  struct GreyInputs {
    std::shared_ptr<const Volume> volume;
    uint64_t revision = 0;
    int frame = 0;
    glm::ivec3 cursor{0};
    glm::dvec2 window{0};
    SlicePanel panel;
    bool holds_labels = false;
    /// A label map takes the place of the greys.
    bool is_covered = false;
    kernels::PixelRect panes;
    kernels::PixelRect column;
    /// Where several channels are rendered, those that are shown are blended in place of the greys.
    std::optional<std::vector<VolumeRendering>> channels;
    /// It is there only if a slice follows it.
    std::optional<glm::dvec4> clip_plane;
    Colour ground;
    std::vector<OverlaySource> overlays;
    /// Volumes that follow the view are drawn from this, within so many bytes.
    std::shared_ptr<const DetailPlan> plan;
    size_t detail_bytes = 0;
    /// The labels are drawn together with the greys.
    Lettering lettering = Lettering::strokes;

    bool operator==(const GreyInputs&) const = default;
  };

  struct ContourInputs {
    std::vector<Contour> contours;
    uint64_t mesh_generation = 0;
    std::shared_ptr<const Volume> volume;
    glm::ivec3 cursor{0};
    SlicePanel panel;
    kernels::PixelRect column;
    std::optional<glm::dvec4> clip_plane;
    kernels::PixelRect panes;

    bool operator==(const ContourInputs&) const = default;
  };

  struct Plane {
    static constexpr int projection = -1;

    explicit Plane(std::shared_ptr<kernels::Memory> memory) : values(std::move(memory)) {}

    kernels::Buffer<float> values;
    int axis = 0;
    /// The slice that it holds, or `projection`.
    std::optional<int> index;
    ValueScale scale;
    /// Takes the voxels of the sliced volume to those of `grid`, which it is a plane of.
    glm::dmat4 to_grid{1};
    glm::ivec3 grid{0};
  };

  /// `slot` is the view's place in the list.
  const Plane* plane_for(size_t slot, const SliceView& view, const ValueScale& scale);
  std::shared_ptr<const Volume> patch_of(const VoxelRecipe& frame, const SliceView& view);
  void load_patch(Plane& plane, const SliceView& view, const ValueScale& scale);
  std::vector<kernels::SliceOverlays> load_overlays(std::span<const SliceView> views);
  void draw_greys(const Scene& scene, const kernels::PixelRect& rect);
  void trace_contours(SurfaceCache& surfaces, const Scene& scene, const kernels::PixelRect& rect);

  kernels::Backend& backend_;
  LabelCache& label_maps_;
  Detail& detail_;
  GreyInputs grey_inputs_;
  ContourInputs contour_inputs_;
  std::vector<Mark> over_contours_;

  std::deque<Plane> planes_;
  std::optional<DeviceOverlays> overlays_;
  OverlayRenderer marks_over_contours_{backend_};
  DeviceStretch stretch_{backend_.memory()};
  kernels::Buffer<Colour> greys_{backend_.memory()};
  DeviceSprites labels_{backend_.memory()};
  kernels::Buffer<uint32_t> marks_{backend_.memory()};
  kernels::Buffer<uint8_t> vertex_sides_{backend_.memory()};
  /// The parts of the image that `greys_` and `marks_` hold.
  kernels::PixelRect greys_rect_, marks_rect_;
};

}  // namespace isolens
