// Runs the jobs of shared/labels with the processor's best instructions, which gives the same bits.
#pragma once

#include "kernels/shared/labels/label_cubes.h"
#include "kernels/shared/labels/net_surface.h"

namespace isolens::kernels::cpu {

// clang-format off
#define ISOLENS_LABEL_JOBS(JOB) \
  JOB(CountLabelCubes) JOB(WriteLabelCubes) \
  JOB(CountNodes) JOB(LinkNodes) JOB(MeasureNet) JOB(PushNodes) JOB(MoveNodes) \
  JOB(CountNetSurface) JOB(WriteNetVertices) JOB(WriteNetFaces)
// clang-format on

#define ISOLENS_DECLARE_ROWS(Job) void run_rows(const Job& job, size_t first, size_t end);
ISOLENS_LABEL_JOBS(ISOLENS_DECLARE_ROWS)
#undef ISOLENS_DECLARE_ROWS

}  // namespace isolens::kernels::cpu
