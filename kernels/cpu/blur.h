// Runs the jobs of shared/filters/blur.h a row at a time, which vectorises and gives the same bits.
#pragma once

#include "kernels/shared/filters/blur.h"

namespace isolens::kernels::cpu {

void run_rows(const CopyVoxels<float>& job, size_t first, size_t end);
void run_rows(const Blur<float>& job, size_t first, size_t end);

}  // namespace isolens::kernels::cpu
