// Every job, with the name of its CUDA kernel. Each back end compiles them from these lists, in one file.
// Code that queues a job includes that job's own header, and so is not rebuilt when another job changes.
#pragma once

#include "kernels/shared/filters/blur.h"
#include "kernels/shared/filters/choose_pieces.h"
#include "kernels/shared/filters/compaction.h"
#include "kernels/shared/filters/convert_arrays.h"
#include "kernels/shared/filters/count_rim.h"
#include "kernels/shared/filters/gather_voxels.h"
#include "kernels/shared/filters/match_pieces.h"
#include "kernels/shared/filters/measure.h"
#include "kernels/shared/filters/nested_pieces.h"
#include "kernels/shared/filters/read_memory.h"
#include "kernels/shared/gradients/raster_backward.h"
#include "kernels/shared/gradients/vertex_backward.h"
#include "kernels/shared/labels/label_cubes.h"
#include "kernels/shared/labels/listed_cells.h"
#include "kernels/shared/labels/measure_labels.h"
#include "kernels/shared/labels/net_surface.h"
#include "kernels/shared/march/curvature.h"
#include "kernels/shared/march/march_pixels.h"
#include "kernels/shared/shade/blend_sprite.h"
#include "kernels/shared/shade/composite.h"
#include "kernels/shared/shade/contours.h"
#include "kernels/shared/shade/feather.h"
#include "kernels/shared/shade/flat_slice.h"
#include "kernels/shared/shade/inspect.h"
#include "kernels/shared/shade/light_fragments.h"
#include "kernels/shared/shade/occlusion.h"
#include "kernels/shared/shade/soft_blend.h"
#include "kernels/shared/tiles/tile_frame.h"

// clang-format off
#define ISOLENS_JOBS(JOB)                                             \
  /* Preparing voxels */                                              \
  JOB(gather_voxels, GatherVoxels)                                    \
  JOB(copy_voxels_float, CopyVoxels<float>)                           \
  JOB(copy_voxels_double, CopyVoxels<double>)                         \
  JOB(blur_float, Blur<float>)                                        \
  JOB(blur_double, Blur<double>)                                      \
  JOB(read_memory, ReadMemory)                                        \
  /* Editing and measuring meshes */                                  \
  JOB(shift_vertices, ShiftVertices)                                  \
  JOB(stretch_vertices, StretchVertices)                              \
  JOB(lift_caps, LiftCaps)                                            \
  JOB(start_rim, StartRim)                                            \
  JOB(find_anchors, FindAnchors)                                      \
  JOB(slide_to_plane, SlideToPlane)                                   \
  JOB(count_beyond_rim, CountBeyondRim)                               \
  JOB(start_pieces, StartPieces)                                      \
  JOB(link_neighbours, LinkNeighbours)                                \
  JOB(join_pieces, JoinPieces)                                        \
  JOB(find_roots, FindRoots)                                          \
  JOB(bound_pieces, BoundPieces)                                      \
  JOB(sum_pieces, SumPieces)                                          \
  JOB(find_largest, FindLargest)                                      \
  JOB(find_nearest, FindNearest)                                      \
  JOB(match_pieces, MatchPieces)                                      \
  JOB(mark_kept, MarkKept)                                            \
  JOB(scan_words, ScanWords)                                          \
  JOB(scan_groups, ScanGroups)                                        \
  JOB(gather_kept, GatherKept)                                        \
  JOB(return_kept, ReturnKept)                                        \
  JOB(measure_runs, MeasureRuns)                                      \
  JOB(add_sums, AddSums)                                              \
  JOB(mark_chosen, MarkChosen)                                        \
  JOB(list_crossings, ListCrossings)                                  \
  JOB(find_next_pieces, FindNextPieces)                               \
  JOB(drop_nested_pieces, DropNestedPieces)                           \
  JOB(mark_caps, MarkCaps)                                            \
  /* Extracting label maps */                                         \
  JOB(sum_groups, SumGroups)                                          \
  JOB(count_label_cubes, CountLabelCubes)                             \
  JOB(write_label_cubes, WriteLabelCubes)                             \
  JOB(list_label_cells, ListLabelCells)                               \
  JOB(count_listed_faces, CountListedFaces)                           \
  JOB(write_listed_cells, WriteListedCells)                           \
  JOB(count_nodes, CountNodes)                                        \
  JOB(link_nodes, LinkNodes)                                          \
  JOB(measure_net, MeasureNet)                                        \
  JOB(set_pressures, SetPressures)                                    \
  JOB(push_nodes, PushNodes)                                          \
  JOB(move_nodes, MoveNodes)                                          \
  JOB(count_net_surface, CountNetSurface)                             \
  JOB(write_net_vertices, WriteNetVertices)                           \
  JOB(write_net_faces, WriteNetFaces)                                 \
  JOB(measure_labels, MeasureLabels)                                  \
  /* Finishing pictures */                                            \
  JOB(find_covered_in_row, FindCoveredInRow)                          \
  JOB(copy_nearest_covered, CopyNearestCovered)                       \
  JOB(inspect_pixel, InspectPixel)                                    \
  JOB(blend_sprite, BlendSprite)                                      \
  JOB(gather_occluders, GatherOccluders)                              \
  JOB(find_horizons, FindHorizons)                                    \
  JOB(blur_occlusion, BlurOcclusion)                                  \
  /* Rendering volumes */                                             \
  JOB(measure_macro_cells, MeasureMacroCells)                         \
  JOB(merge_macro_cells, MergeMacroCells)                             \
  JOB(pack_normals, PackNormals)                                      \
  JOB(find_clear_cells, FindClearCells)                               \
  JOB(spread_clearance, SpreadClearance)                              \
  JOB(gather_extinction, GatherExtinction)                            \
  JOB(cast_light, CastLight)                                          \
  JOB(soften_light, SoftenLight)                                      \
  JOB(measure_curvature, MeasureCurvature)                            \
  JOB(composite_volume_u8, CompositeOneVolume<uint8_t>)               \
  JOB(composite_volume_u16, CompositeOneVolume<uint16_t>)             \
  JOB(composite_volume_i16, CompositeOneVolume<int16_t>)              \
  JOB(composite_volume_f32, CompositeOneVolume<float>)                \
  JOB(composite_lone_u8, CompositeLoneVolume<uint8_t>)               \
  JOB(composite_lone_u16, CompositeLoneVolume<uint16_t>)             \
  JOB(composite_lone_i16, CompositeLoneVolume<int16_t>)              \
  JOB(composite_lone_f32, CompositeLoneVolume<float>)                \
  JOB(project_volume_u8, ProjectOneVolume<uint8_t>)                   \
  JOB(project_volume_u16, ProjectOneVolume<uint16_t>)                 \
  JOB(project_volume_i16, ProjectOneVolume<int16_t>)                  \
  JOB(project_volume_f32, ProjectOneVolume<float>)                    \
  JOB(march_any_volumes, MarchAnyVolumes)                             \
  /* Drawing large volumes in tiles */                                \
  JOB(mark_owned, MarkOwned)                                          \
  JOB(place_tile_vertices, PlaceTileVertices)                         \
  JOB(append_mesh, AppendMesh)                                        \
  JOB(march_tiled_volume, MarchTiledVolume)                           \
  JOB(march_tiled_volumes, MarchTiledVolumes)                         \
  /* Drawing slices */                                                \
  JOB(draw_slice, DrawSlice)                                          \
  JOB(find_sides, FindSides)                                          \
  JOB(trace_contours, TraceContours)                                  \
  JOB(overlay_contours, OverlayContours)                              \
  /* Differentiable rendering */                                      \
  JOB(project_backward, ProjectBackward)                              \
  JOB(extract_backward, ExtractBackward)                              \
  JOB(composite_float, Composite<float>)                              \
  JOB(composite_half, Composite<Half>)                                \
  JOB(narrow_to_half, NarrowToHalf)                                   \
  JOB(check_indices_32, CheckIndices<int32_t>)                        \
  JOB(check_indices_64, CheckIndices<int64_t>)                        \
  JOB(widen_indices, WidenIndices)                                    \
  JOB(scale_points, ScalePoints)                                      \
  JOB(silhouette, Silhouette)                                         \
  JOB(silhouette_backward, SilhouetteBackward)                        \
  JOB(softmax, Softmax)                                               \
  JOB(softmax_backward, SoftmaxBackward)                              \
  JOB(light_fragments, LightFragments)                                \
  JOB(light_fragments_backward, LightFragmentsBackward)

// On the GPU these do not take a thread for each element. Their kernels are in cuda/device/backward.cuh.
#define ISOLENS_JOBS_WITH_OWN_KERNELS(JOB)                            \
  JOB(raster_backward, RasterBackward)                                \
  JOB(composite_backward_float, CompositeBackward<float>)             \
  JOB(composite_backward_half, CompositeBackward<Half>)
// clang-format on
