// Kernels that need no scheduling of their own: each element is independent of the others.
#pragma once

#include <variant>

#include "kernels/shared/blend_patch.h"
#include "kernels/shared/blur.h"
#include "kernels/shared/compaction.h"
#include "kernels/shared/composite.h"
#include "kernels/shared/feather.h"
#include "kernels/shared/flat_slice.h"
#include "kernels/shared/inspect.h"
#include "kernels/shared/light_fragments.h"
#include "kernels/shared/measure.h"
#include "kernels/shared/occlusion.h"
#include "kernels/shared/raster_backward.h"
#include "kernels/shared/read_memory.h"
#include "kernels/shared/soft_blend.h"
#include "kernels/shared/vertex_backward.h"

namespace isolens::kernels {

/// Each alternative is called with an element's index.
struct ElementJob {
  std::variant<RasterBackward, ProjectBackward, ExtractBackward, Composite<float>, Composite<Half>,
               CompositeBackward<float>, CompositeBackward<Half>, NarrowToHalf, Silhouette,
               SilhouetteBackward, Softmax, SoftmaxBackward, LightFragments, LightFragmentsBackward,
               FindCoveredInRow, CopyNearestCovered, InspectPixel, BlendPatch, ReadMemory, GatherOccluders,
               FindHorizons, BlurOcclusion, PaintSlice, FindSides, TraceContours, LayContours,
               CopyVoxels<float>, CopyVoxels<double>, Blur<float>, Blur<double>, ShiftVertices, StartPieces,
               JoinPieces, FindRoots, SumPieces, FindLargest, FindNearest, MarkKept, ScanWords, ScanGroups,
               GatherKept, ReturnKept, MeasureRuns, AddSums>
      kernel;
};

}  // namespace isolens::kernels
