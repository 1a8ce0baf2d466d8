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
#include "scene/scene.h"

namespace isolens {

/// A stage reruns only when its inputs changed. One thread at a time may call. Each call may throw
/// kernels::BackendError, which leaves the pipeline usable and earlier frames whole. What does not fit in the
/// back end's memory streams through it in slabs, with the same results.
class Pipeline {
 public:
  /// Enough for 3840 x 2160 pixels of four samples and one layer.
  static constexpr size_t default_band_fragments = size_t{1} << 25;

  /// An image with more than `band_fragments` fragments is drawn in bands of rows, which gives the same
  /// pixels.
  explicit Pipeline(std::shared_ptr<kernels::Backend> backend,
                    size_t band_fragments = default_band_fragments);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  Frame render(const Scene& scene);
  /// The same pixels, a band at a time from the top, so that no whole image is held. The frame has no pixels.
  using TakeRows = std::function<void(const Image& rows)>;
  Frame render_rows(const Scene& scene, const TakeRows& take_rows);

  /// One of the scene's surfaces, copied to the host.
  Mesh mesh(const Scene& scene, size_t surface, bool with_edges = false);
  uint64_t count_triangles(const Scene& scene, size_t surface);
  /// The world position of what the picture shows at a pixel; nothing on the background.
  std::optional<glm::dvec3> pick(const Scene& scene, glm::ivec2 pixel);

  /// The fragments of a rectangle of the image at one sample a pixel: of the points if only they are drawn,
  /// and otherwise of the triangles.
  FragmentLayers layers(const Scene& scene, const kernels::PixelRect& rect);

  /// How many times each stage has run.
  PerStage<uint64_t> runs() const;

  /// Measures one of the scene's surfaces where it lies, on the back end.
  SurfaceSummary summarise(const Scene& scene, size_t surface);
  /// Loads and smooths the frames that `next` shows, if there is room to spare. What is shown stays as it is.
  void load_ahead(const Scene& next);

 private:
  class Stages;
  std::unique_ptr<Stages> stages_;
};

}  // namespace isolens
