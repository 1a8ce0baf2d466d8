#include "kernels/cpu/visible_surface.h"

#include <numeric>
#include <unordered_set>

#include "kernels/shared/raster/brick_bounds.h"

namespace isolens::kernels::cpu {
namespace {

void add_box(const PixelRect& rect, const ScreenBounds& bounds, uint32_t place, int cube, Bins& bins) {
  const PixelRect& area = bounds.area;
  if (area.empty()) return;
  for_each_tile(rect, tiles_of(area, rect), [&](int index, const PixelRect& tile) {
    bins[index].push_back(group_within(tile, area.overlap(tile), place, 1U << cube, bounds.nearest));
  });
}

}  // namespace

std::vector<uint32_t> VisibleSurface::bin_boxes(Workers& workers, const SurfaceDraw& draw,
                                                const Extraction& extraction, const Screen& screen) {
  // A few runs for each thread even out their costs, but a shorter run would not repay its bins.
  constexpr size_t runs_per_thread = 4;
  constexpr size_t shortest_run = 256;
  const auto run_length_for = [&](size_t count) {
    return larger(shortest_run, count / (runs_per_thread * workers.count()) + 1);
  };
  const float reach = draw.edits.reach();
  const size_t brick_count = extraction.grid.count();
  const size_t bricks_per_run = run_length_for(brick_count);
  std::vector<std::vector<uint32_t>> found(brick_count / bricks_per_run + 1);
  workers.for_each_run(brick_count, bricks_per_run, [&](size_t first, size_t end) {
    std::vector<uint32_t> own;
    uint64_t active = 0;
    for (auto brick = static_cast<uint32_t>(first); brick < end; ++brick) {
      if (!may_hold_surface(extraction, brick, draw.volume.ranges()[brick])) continue;
      ++active;
      const Int3 origin = extraction.grid.origin(brick);
      if (!bounds_of_cubes(screen, extraction, origin, 0, cubes_per_brick, reach).area.empty())
        own.push_back(brick);
    }
    accumulate(draw.tally.active, active);
    found[first / bricks_per_run] = std::move(own);
  });
  std::vector<uint32_t> in_view;
  for (const std::vector<uint32_t>& own : found) in_view.insert(in_view.end(), own.begin(), own.end());

  const size_t run_length = run_length_for(in_view.size());
  runs_.resize((in_view.size() + run_length - 1) / run_length);
  workers.for_each_run(in_view.size(), run_length, [&](size_t first, size_t end) {
    Bins& bins = runs_[first / run_length];
    reset_bins(bins, TileGrid{screen.viewport.rect});
    for (auto place = static_cast<uint32_t>(first); place < end; ++place) {
      const Int3 origin = extraction.grid.origin(in_view[place]);
      for (int cube = 0; cube < cubes_per_brick; ++cube)
        add_box(screen.viewport.rect, bounds_of_cubes(screen, extraction, origin, cube, 1, reach), place,
                cube, bins);
    }
  });
  return in_view;
}

void VisibleSurface::draw_boxes(int tile, const FragmentMerger& merger) {
  const std::vector<Group> boxes = front_to_back(runs_, tile);
  if (boxes.empty() && merger.batch_index != 0) return;
  std::unordered_set<uint32_t> drawn;
  std::vector<Group> groups;
  const Screen& screen = bricks_.screen();
  draw_tile(screen, boxes, TileGrid{screen.viewport.rect}.tile(tile), merger, [&](const Group& box) {
    groups.clear();
    const std::span<const TiledGroup> of_brick = bricks_.groups(box.first, box.mask);
    if (!of_brick.empty() && drawn.insert(box.first).second) {
      for (const TiledGroup& tiled : of_brick) {
        if (tiled.tile == tile) groups.push_back(tiled.group);
      }
    }
    return std::span<const Group>(groups);
  });
}

void VisibleSurface::draw(Workers& workers, const SurfaceDraw& draw, const Viewport& viewport,
                          const FragmentMerger& merger) {
  const Extraction extraction = plan_extraction(draw.volume.voxels(), draw.options);
  bricks_.start(draw, extraction, viewport,
                bin_boxes(workers, draw, extraction, plan_screen(draw.batch, viewport)));
  ++draw.tally.draws;
  std::vector<int> tiles(TileGrid{viewport.rect}.count());
  std::iota(tiles.begin(), tiles.end(), 0);
  // A finished tile no longer needs its bricks, so when the arrays are full the other tiles start them
  // afresh.
  constexpr int finished = -1;
  while (true) {
    workers.for_each(tiles.size(), [&](size_t place) {
      try {
        if (bricks_.is_full()) return;
        draw_boxes(tiles[place], merger);
        tiles[place] = finished;
      } catch (const LazyBricks::Full&) {
        // The tile stays in the list.
        return;
      }
    });
    const bool has_progressed = std::erase(tiles, finished) > 0;
    if (tiles.empty()) return;
    bricks_.make_room(has_progressed);
  }
}

void VisibleSurface::trim() {
  runs_.clear();
  bricks_.trim();
}

}  // namespace isolens::kernels::cpu
