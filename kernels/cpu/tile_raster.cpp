#include "kernels/cpu/tile_raster.h"

#include <algorithm>
#include <queue>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/tile_raster.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/simd/gather.h"
#include "kernels/cpu/simd/occluder.h"
#include "kernels/cpu/simd/tile_walk.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

/// The distance along one axis from `from` to samples that lie `steps` pixels beyond `corner`.
HWY_INLINE hn::Vec<Floats> gaps(float corner, hn::Vec<Ints> steps, float from) {
  return hn::Sub(hn::Add(hn::Set(Floats(), corner), hn::ConvertTo(Floats(), steps)), hn::Set(Floats(), from));
}

/// Does `clamped` on vectors, so NaN becomes `low`.
HWY_INLINE hn::Vec<Floats> clamp(hn::Vec<Floats> value, hn::Vec<Floats> low, hn::Vec<Floats> high) {
  value = hn::IfThenElse(hn::Gt(value, low), value, low);
  return hn::IfThenElse(hn::Lt(value, high), value, high);
}

/// `signs` is negative outside the face.
template <class Plane>
HWY_INLINE void draw_vector(const Screen& screen, const DepthPlane& plane, Float2 corner, uint32_t face,
                            int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows, hn::Vec<Ints> signs,
                            Plane& target) {
  const Floats floats;
  // This follows DepthPlane::at step for step.
  const auto on_row = hn::Add(hn::Set(floats, plane.at_origin),
                              hn::Mul(hn::Set(floats, plane.slope.y), gaps(corner.y, rows, plane.origin.y)));
  auto depth =
      hn::Add(on_row, hn::Mul(hn::Set(floats, plane.slope.x), gaps(corner.x, columns, plane.origin.x)));
  if (screen.batch.projection.perspective_correct) depth = hn::Div(hn::Set(floats, 1), depth);
  depth = clamp(depth, hn::Set(floats, plane.nearest), hn::Set(floats, plane.farthest));

  const auto inside = hn::RebindMask(floats, hn::Gt(signs, hn::Set(Ints(), -1)));
  const auto unclipped = hn::Ge(depth, hn::Set(floats, screen.batch.projection.near_plane));
  target.offer(offset, hn::And(inside, unclipped), depth, face);
}

template <class Plane>
HWY_INLINE void draw_snapped(const Screen& screen, const FaceSetup& setup, uint32_t face,
                             const PixelRect& tile, Plane& target) {
  const Ints ints;
  for_each_vector(tile, setup.area, [&](int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows) HWY_ATTR {
    const auto edge = [&](const EdgeSteps& steps) HWY_ATTR {
      return hn::Add(
          hn::Add(hn::Set(ints, steps.at_corner), hn::Mul(hn::Set(ints, steps.per_column), columns)),
          hn::Mul(hn::Set(ints, steps.per_row), rows));
    };
    const Coverage& coverage = setup.coverage;
    draw_vector(screen, setup.plane, setup.corner, face, offset, columns, rows,
                hn::Or3(edge(coverage.first), edge(coverage.second), edge(coverage.third)), target);
  });
}

/// Does Coverage::signs for a small face, whose steps fit 16 bits.
HWY_INLINE hn::Vec<Ints> small_signs(const SetupSpan& setups, int i, hn::Vec<Ints> columns,
                                     hn::Vec<Ints> rows) {
  const Ints ints;
  const hn::Repartition<int16_t, Ints> shorts;
  const auto places = hn::OddEven(hn::BitCast(shorts, hn::ShiftLeft<16>(rows)), hn::BitCast(shorts, columns));
  const auto edge = [&](int index) HWY_ATTR {
    const auto steps = hn::BitCast(shorts, hn::Set(ints, setups.edge_steps[index][i]));
    return hn::Add(hn::Set(ints, setups.edges_at_corner[index][i]),
                   hn::WidenMulPairwiseAdd(ints, steps, places));
  };
  return hn::Or3(edge(0), edge(1), edge(2));
}

/// Draws the faces that are not worth vectors. `depth_at` is negative where a sample is not covered.
template <class Plane, class DepthAt>
HWY_INLINE void draw_each_pixel(const Screen& screen, const PixelRect& tile, const PixelRect& area,
                                uint32_t face, Plane& plane, DepthAt depth_at) {
  for (int row = area.top; row < area.bottom; ++row) {
    for (int column = area.left; column < area.right; ++column) {
      const float depth = depth_at(column, row);
      if (screen.keeps(depth)) plane.offer(tile_offset(column - tile.left, row - tile.top), {depth, face});
    }
  }
}

template <class Plane>
HWY_NOINLINE void draw_wide(const Screen& screen, uint32_t face, const PixelRect& tile, Plane* planes) {
  const WideTriangle wide(screen, screen.batch.mesh.faces[face]);
  const PixelRect area = wide.bounds(screen).overlap(tile);
  if (area.empty() || wide.misses(screen, area)) return;
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    draw_each_pixel(screen, tile, area, face, planes[sample],
                    [&](int column, int row) { return wide.depth(screen, {column, row, sample}); });
  }
}

template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_blurred(const Screen& screen, const ScreenTriangle& triangle,
                                           uint32_t face, const PixelRect& tile, Plane* planes) {
  const BlurredTriangle blurred(screen, triangle);
  const PixelRect area = blurred.bounds(screen).overlap(tile);
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const Coverage coverage = blurred.coverage(screen, {area.left, area.top, sample});
    draw_each_pixel(screen, tile, area, face, planes[sample], [&](int column, int row) {
      const Float2 position = screen.position({column, row, sample});
      const bool is_covered =
          coverage.covers(column - area.left, row - area.top) || blurred.is_near(screen, position);
      return is_covered ? blurred.depth().at(screen, position) : -1;
    });
  }
}

template <class Plane>
HWY_INLINE void draw_point(const Screen& screen, uint32_t point, const PixelRect& tile, Plane* planes) {
  const Floats floats;
  const Disc disc(screen, point);
  if (!screen.keeps(disc.depth)) return;
  const PixelRect area = disc.bounds(screen).overlap(tile);
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const Float2 corner = screen.position({area.left, area.top, sample});
    for_each_vector(tile, area, [&](int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows) HWY_ATTR {
      // This follows Disc::covers step for step.
      const auto across = gaps(corner.x, columns, disc.centre.x);
      const auto down = gaps(corner.y, rows, disc.centre.y);
      const auto covered = hn::Lt(hn::Add(hn::Mul(across, across), hn::Mul(down, down)),
                                  hn::Set(floats, disc.radius * disc.radius));
      planes[sample].offer(offset, covered, hn::Set(floats, disc.depth), point);
    });
  }
}

template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_alone(const Screen& screen, uint32_t primitive, const PixelRect& tile,
                                         Plane* planes) {
  if (screen.batch.primitive == Primitive::points) {
    draw_point(screen, primitive, tile, planes);
    return;
  }
  const ScreenTriangle triangle = project_face(screen, screen.batch.mesh.faces[primitive]);
  if (!triangle.can_snap(screen)) {
    draw_wide(screen, primitive, tile, planes);
  } else if (screen.squared_blur > 0) {
    draw_blurred(screen, triangle, primitive, tile, planes);
  } else {
    for (int sample = 0; sample < screen.viewport.samples; ++sample) {
      const FaceSetup setup(screen, triangle, tile, sample, int64_t{});
      if (!setup.area.empty()) draw_snapped(screen, setup, primitive, tile, planes[sample]);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN FaceSpan project_span(const Screen& HWY_RESTRICT screen, const uint32_t* faces) {
  Vec3Columns<uint32_t, span_length> vertices;
  CornerColumns<span_length> positions;
  gather(screen.batch.mesh.faces, faces, vertices);
  gather(screen.batch.mesh.positions, vertices, positions);
  // The normals are needed for resolving, which follows once the tile is drawn.
  if (screen.batch.mesh.normals != nullptr) {
    for (const uint32_t vertex : vertices.x) hwy::Prefetch(screen.batch.mesh.normals + vertex);
  }
  return project_faces(screen, positions);
}

HWY_NOINLINE HWY_FLATTEN void set_up_span(const Screen& HWY_RESTRICT screen,
                                          const FaceSpan& HWY_RESTRICT span, const PixelRect tile, int sample,
                                          SetupSpan& HWY_RESTRICT setups) {
  for (int i = 0; i < span_length; ++i)
    setups.set(i, FaceSetup(screen, span.triangle(i), tile, sample, int{}));
}

/// All of the span's `faces` are valid, and the first `count` are drawn.
template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_span(const Screen& HWY_RESTRICT screen, const uint32_t* faces, int count,
                                        const PixelRect tile, Plane* planes) {
  const FaceSpan span = project_span(screen, faces);
  for (int i = 0; i < count; ++i) {
    if (span.is_small[i] == 0) draw_alone(screen, faces[i], tile, planes);
  }
  SetupSpan setups;
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    set_up_span(screen, span, tile, sample, setups);
    SpanWalk walk;
    for (uint32_t drawn = walk.start(setups, tile) & ~0U >> (span_length - count); drawn != 0;
         drawn &= walk.step(setups, tile)) {
      for (uint32_t rest = drawn; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit(rest);
        const auto columns = Block::columns(walk.columns[i]);
        const auto rows = Block::rows(walk.rows[i]);
        draw_vector(screen, setups.plane(i), setups.corner(i), faces[i], walk.offsets[i], columns, rows,
                    small_signs(setups, i, columns, rows), planes[sample]);
      }
    }
  }
}

/// Draws the groups that are not hidden. Their faces wait until they fill a span.
template <class Plane>
class GroupDrawer {
 public:
  GroupDrawer(const Screen& screen, const PixelRect& tile, std::span<Plane> planes)
      : screen_(screen), tile_(tile), planes_(planes) {}

  HWY_INLINE bool hides(const Group& group) { return occluder_.hides<Plane>(group, planes_); }

  HWY_INLINE void draw(const Group& group) {
    if (hides(group)) return;
    for (uint32_t rest = group.mask; rest != 0; rest &= rest - 1)
      waiting_[count_++] = group.first + lowest_bit(rest);
    if (screen_.batch.primitive != Primitive::triangles || screen_.squared_blur != 0) {
      for (; count_ > 0; --count_) draw_alone(screen_, waiting_[count_ - 1], tile_, planes_.data());
    } else if (count_ >= span_length) {
      draw_span(screen_, waiting_, span_length, tile_, planes_.data());
      std::copy_n(waiting_ + span_length, Group::size, waiting_);
      count_ -= span_length;
    }
  }

  HWY_INLINE void flush() {
    if (count_ == 0) return;
    std::fill(waiting_ + count_, waiting_ + span_length, waiting_[0]);
    draw_span(screen_, waiting_, std::exchange(count_, 0), tile_, planes_.data());
  }

 private:
  const Screen& screen_;
  PixelRect tile_;
  std::span<Plane> planes_;
  Occluder occluder_;
  uint32_t waiting_[span_length + Group::size]{};
  int count_ = 0;
};

template <class Plane>
HWY_NOINLINE void draw_groups(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
                              std::span<Plane> planes) {
  GroupDrawer drawer(screen, tile, planes);
  for (const Group& group : groups) drawer.draw(group);
  drawer.flush();
}

/// A box's groups wait until the boxes have come as far as they lie, since until then they can hide none.
template <class Plane>
HWY_NOINLINE void draw_boxes(const Screen& screen, std::span<const Group> boxes, const PixelRect& tile,
                             const OpenBox& open_box, std::span<Plane> planes) {
  GroupDrawer drawer(screen, tile, planes);
  const auto is_farther = [](const Group& group, const Group& other) {
    return group.nearest > other.nearest;
  };
  std::priority_queue<Group, std::vector<Group>, decltype(is_farther)> opened;
  const auto draw_up_to = [&](float depth) HWY_ATTR {
    for (; !opened.empty() && opened.top().nearest <= depth; opened.pop()) drawer.draw(opened.top());
  };
  for (const Group& box : boxes) {
    draw_up_to(box.nearest);
    if (drawer.hides(box)) continue;
    for (const Group& group : open_box(box)) opened.push(group);
  }
  draw_up_to(std::numeric_limits<float>::infinity());
  drawer.flush();
}

/// Lets what earlier batches drew hide this one.
void limit_by_fragments(const Screen& screen, const Fragment* fragments, const PixelRect& tile, int sample,
                        float* limits) {
  for (int row = 0; row < tile.height(); ++row) {
    const Fragment* front = fragments + screen.offset({tile.left, tile.top + row, sample});
    for (int column = 0; column < tile.width(); ++column)
      limits[tile_offset(column, row)] = depth_of_last_layer(screen.viewport, front + column);
  }
}

/// The pixels that a tile lacks at the edge of the image would otherwise never count as hidden.
void close_beyond(const PixelRect& tile, float* limits) {
  for (int row = 0; row < tile_side; ++row) {
    for (int column = row < tile.height() ? tile.width() : 0; column < tile_side; ++column)
      limits[tile_offset(column, row)] = 0;
  }
}

template <class Plane>
HWY_NOINLINE void draw_into(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
                            const Resolver& resolver, const OpenBox& open_box) {
  const Viewport& viewport = screen.viewport;
  std::vector<Plane> planes;
  planes.reserve(viewport.samples);
  const auto* const merger = std::get_if<FragmentMerger>(&resolver);
  for (int sample = 0; sample < viewport.samples && !groups.empty(); ++sample) {
    float* const limits = planes.emplace_back(screen).limits;
    close_beyond(tile, limits);
    if (merger != nullptr && merger->batch_index != 0)
      limit_by_fragments(screen, merger->fragments, tile, sample, limits);
  }
  if (open_box) {
    draw_boxes<Plane>(screen, groups, tile, open_box, planes);
  } else {
    draw_groups<Plane>(screen, groups, tile, planes);
  }

  std::vector<RowLayer> layers(viewport.layers);
  for (int sample = 0; sample < viewport.samples; ++sample) {
    for (int row = tile.top; row < tile.bottom; ++row) {
      const int filled = groups.empty() ? 0 : planes[sample].read_row(row - tile.top, layers.data());
      cpu::resolve_row(screen, resolver, {tile.left, row, sample}, tile.width(),
                       std::span(layers).first(filled));
    }
  }
}

}  // namespace

void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver, const OpenBox& open_box) {
  (screen.viewport.layers == 1 ? draw_into<NearestPlane> : draw_into<LayeredPlane>)(screen, groups, tile,
                                                                                    resolver, open_box);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(draw_tile);

void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver, const OpenBox& open_box) {
  HWY_DYNAMIC_DISPATCH(draw_tile)(screen, groups, tile, resolver, open_box);
}

}  // namespace isolens::kernels::cpu
#endif
