// Settles, as a volume is opened, whether its values are labels.
#pragma once

#include <string>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Takes the `values` flag, which outranks the header, and reads no voxels. Returns whether it was given.
bool take_kind_of_values(Volume& volume, ReadRequest& request);

/// Takes that flag too. It also rounds labels that were stored with a scale, and drops a header's claim that
/// the values do not bear out. Call it before anything is worked out from the voxels.
void settle_labels(Volume& volume, ReadRequest& request, const Progress& progress);

/// For a label map or a close guess, offers the other reading, and reads the tables that lie beside the file.
void describe_labels(Volume& volume, ReadRequest& request);

/// Says how to choose the other reading, if the guess was close. Otherwise it is empty.
std::string describe_close_guess(const Volume& volume);

}  // namespace isolens
