// The one list of the kinds of item. They are drawn in this order, which decides between equally near
// fragments.
#pragma once

#include "scene/items/annotation.h"
#include "scene/items/heat_map.h"
#include "scene/items/item_lists.h"
#include "scene/items/keyframe.h"
#include "scene/items/label_map.h"
#include "scene/items/lasso.h"
#include "scene/items/measurement.h"
#include "scene/items/model.h"
#include "scene/items/ruler.h"
#include "scene/items/slices.h"
#include "scene/items/surface.h"
#include "scene/items/volume_rendering.h"

namespace isolens {

using Items = ItemLists<Surface, Slices, Model, Ruler, VolumeRendering, LabelMap, HeatMap, Measurement, Lasso,
                        Annotation, Keyframe>;

}  // namespace isolens
