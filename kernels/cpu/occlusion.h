// The jobs of ambient occlusion, done a run of a row at a time on vectors.
#pragma once

#include "kernels/shared/shade/occlusion.h"

namespace isolens::kernels::cpu {

void run_rows(const FindHorizons& job, size_t first, size_t end);
void run_rows(const BlurOcclusion& job, size_t first, size_t end);

}  // namespace isolens::kernels::cpu
