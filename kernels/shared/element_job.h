// Kernels that need no scheduling of their own: each element is independent of the others.
#pragma once

#include <variant>

#include "kernels/shared/filters/blur.h"
#include "kernels/shared/filters/compaction.h"
#include "kernels/shared/filters/measure.h"
#include "kernels/shared/filters/read_memory.h"
#include "kernels/shared/gradients/raster_backward.h"
#include "kernels/shared/gradients/vertex_backward.h"
#include "kernels/shared/shade/blend_sprite.h"
#include "kernels/shared/shade/composite.h"
#include "kernels/shared/shade/feather.h"
#include "kernels/shared/shade/flat_slice.h"
#include "kernels/shared/shade/inspect.h"
#include "kernels/shared/shade/light_fragments.h"
#include "kernels/shared/shade/occlusion.h"
#include "kernels/shared/shade/soft_blend.h"

namespace isolens::kernels {

/// Each alternative is called with an element's index.
struct ElementJob {
  std::variant<RasterBackward, ProjectBackward, ExtractBackward, Composite<float>, Composite<Half>,
               CompositeBackward<float>, CompositeBackward<Half>, NarrowToHalf, Silhouette,
               SilhouetteBackward, Softmax, SoftmaxBackward, LightFragments, LightFragmentsBackward,
               FindCoveredInRow, CopyNearestCovered, InspectPixel, BlendSprite, ReadMemory, GatherOccluders,
               FindHorizons, BlurOcclusion, PaintSlice, FindSides, TraceContours, LayContours,
               CopyVoxels<float>, CopyVoxels<double>, Blur<float>, Blur<double>, ShiftVertices, StartPieces,
               JoinPieces, FindRoots, SumPieces, FindLargest, FindNearest, MarkKept, ScanWords, ScanGroups,
               GatherKept, ReturnKept, MeasureRuns, AddSums>
      kernel;
};

}  // namespace isolens::kernels
