#pragma once

namespace isolens::os {

/// From now on a write past the file size limit fails with an error, and does not end the program.
void ignore_file_size_signal();

}  // namespace isolens::os
