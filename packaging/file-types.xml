<?xml version="1.0" encoding="UTF-8"?>
<!-- The file types of isolens.desktop that desktops do not know already. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <glob pattern="*.mgh"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-minc">
    <comment>MINC volume</comment>
    <glob pattern="*.mnc"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.ccp4"/>
    <glob pattern="*.map.gz"/>
  </mime-type>
  <mime-type type="application/x-vtk-image">
    <comment>VTK image data</comment>
    <glob pattern="*.vti"/>
    <glob pattern="*.pvti"/>
    <glob pattern="*.vtr"/>
    <glob pattern="*.pvtr"/>
    <glob pattern="*.vtkhdf"/>
  </mime-type>
  <mime-type type="application/x-numpy-data">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="chemical/x-gaussian-cube">
    <comment>Gaussian cube</comment>
    <glob pattern="*.cube"/>
    <glob pattern="*.cub"/>
  </mime-type>
  <mime-type type="chemical/x-xsf">
    <comment>XCrySDen structure file</comment>
    <glob pattern="*.xsf"/>
  </mime-type>
</mime-info>
