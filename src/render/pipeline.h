// The only way from a scene to a picture: surfaces, then fragments, then pixels.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <memory>
#include <optional>

#include "base/fragment_layers.h"
#include "kernels/backend.h"
#include "mesh/measures.h"
#include "mesh/mesh.h"
#include "render/frame.h"
#include "render/surfaces/scene_surfaces.h"
#include "scene/scene.h"

namespace isolens {

class BlockCache;
struct DetailPlan;

/// A stage reruns only when its inputs changed. One thread at a time may call. Each call may throw
/// kernels::BackendError, which leaves the pipeline usable and earlier frames whole. What does not fit in the
/// back end's memory streams through it in slabs, with the same results.
class Pipeline {
 public:
  /// This is enough for 3840 x 2160 pixels of four samples and one layer.
  static constexpr size_t default_band_fragments = size_t{1} << 25;

  /// An image with more than `band_fragments` fragments is drawn in bands of rows, which gives the same
  /// pixels.
  explicit Pipeline(std::shared_ptr<kernels::Backend> backend,
                    size_t band_fragments = default_band_fragments);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  Frame render(const Scene& scene);
  /// These are the two halves of `render`. A picture that skips hidden bricks is not counted until `count` is
  /// called with its scene, which may wait until the picture has been shown.
  Frame draw(const Scene& scene);
  void count(const Scene& scene, Frame& frame);
  /// The other calls first read all that the picture needs of the volumes that follow the view. This one
  /// draws them from a plan that another thread has made with `blocks`, and which may be unfinished.
  Frame draw(const Scene& scene, std::shared_ptr<const DetailPlan> plan);
  const std::shared_ptr<BlockCache>& blocks() const;
  /// From now on it reads blocks through another pipeline's cache.
  void borrow_blocks(std::shared_ptr<BlockCache> blocks);
  /// Returns about how many bytes the back end can hold, with those that it holds now.
  size_t memory_size() const;
  using TakeRows = std::function<void(const Image& rows)>;
  /// Gives the pixels of `render` a band at a time from the top, so that no whole image is held. The frame
  /// has no pixels.
  Frame render_rows(const Scene& scene, const TakeRows& take_rows);

  /// Gives the meshes and their measures. Take it once to go through many surfaces.
  SceneSurfaces surfaces(const Scene& scene);
  Mesh mesh(const Scene& scene, size_t surface, bool with_edges = false) {
    return surfaces(scene).mesh(surface, with_edges);
  }
  SurfaceSummary summarise(const Scene& scene, size_t surface) { return surfaces(scene).summarise(surface); }

  /// The world position of what the picture shows at a pixel; nothing on the background.
  std::optional<glm::dvec3> pick(const Scene& scene, glm::ivec2 pixel);

  /// The fragments of a rectangle of the image at one sample a pixel: of the points if only they are drawn,
  /// and otherwise of the triangles. Throws UsageError unless the rectangle lies within one view.
  FragmentLayers layers(const Scene& scene, const kernels::PixelRect& rect);

  /// Tests and benchmarks can insist on one path, wherever a surface allows it.
  void set_path(SurfacePath path);

  /// How many times each stage has run.
  PerStage<uint64_t> runs() const;

  /// Loads and smooths the frames that `next` shows, if there is room to spare. What is shown stays as it is.
  void load_ahead(const Scene& next);

 private:
  struct Parts;

  void choose_surfaces(const Scene& scene);
  Frame draw_as_planned(const Scene& scene);
  /// Both functions take a band's first row and its end. The frame has no pixels.
  Frame draw_bands(const Scene& scene, size_t image_bytes, const std::function<Colour*(int, int)>& pixels_for,
                   const std::function<void(int, int)>& on_drawn);

  std::unique_ptr<Parts> parts_;
};

}  // namespace isolens
