// The flags --component and --axes say what the axes beyond x, y and z mean.
#pragma once

#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"

namespace isolens {

/// Says which of a volume's frames are the components of one vector or colour.
struct Components {
  size_t count = 1;
  /// The frame number moves this far from one component to the next.
  size_t stride = 1;
  bool prefers_magnitude = false;
  /// It is false where they may as well be time steps, and only the user can say that they are components.
  bool are_channels = true;
  /// These give their names and colours. They are ignored unless there is one for each component.
  std::vector<Channel> channels;
};

/// Describes the components of a colour: red, green and blue, and alpha if there are four. For any other
/// count the list is empty.
std::vector<Channel> colour_channels(size_t count);

/// Leaves one component, their magnitude, or all of them as frames, which then are the volume's channels. A
/// reader whose file has another axis of channels calls `set_channel_axis` first.
void choose_component(Volume& volume, const Components& components, ReadRequest& request);

/// Orders an array with no geometry, whose last axis is x unless the user says otherwise. In Fortran order
/// the last axis is the slowest. `named_order` is the order that the file states, if it does, as --axes
/// spells it.
Components choose_axes(StoredArray& array, bool is_fortran_order, ReadRequest& request,
                       std::vector<std::string>& warnings, const std::string& named_order = "");

}  // namespace isolens
