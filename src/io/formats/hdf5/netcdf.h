// NetCDF's conventions give a dataset of HDF5 its axes, its coordinates and the meaning of its values.
#pragma once

#include <string>
#include <vector>

#include "io/formats/hdf5/protocol.h"
#include "volume/volume.h"

namespace isolens {

// `dimensions` are those of the stored array, fastest first.

/// Returns the order as --axes spells it, or nothing unless the dimensions say which are x and y.
std::string netcdf_axis_order(const std::vector<Hdf5Dimension>& dimensions);

/// Coordinates that make no regular grid in space get a warning instead. Throws BadData.
void place_by_coordinates(const std::vector<Hdf5Dimension>& dimensions, const StoredArray& array,
                          Volume& volume);

/// Applies the scale, and blanks the values that stand for no data. Throws BadData.
void unpack_netcdf_values(const Hdf5Dataset& dataset, Volume& volume);

}  // namespace isolens
