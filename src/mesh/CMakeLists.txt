isolens_add_layer(mesh USES isolens_volume LIBRARIES TBB::tbb gemmi::gemmi)
