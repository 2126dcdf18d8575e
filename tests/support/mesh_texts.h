// One triangle, 2 m wide and 1 m high, in the formats that Assimp reads.
#pragma once

#include <array>
#include <string_view>

namespace spindrift {

struct MeshText {
  std::string_view file, text;
};

inline constexpr std::array kAssimpTriangles{MeshText{"a.stl",
                                                      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 "
                                                      "0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid"},
                                             MeshText{"a.ply", R"(ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 0 0
2 0 0 255 0 0
0 1 0 255 0 0
3 0 1 2
)"},
                                             // In centimetres, with z up.
                                             MeshText{"a.dae", R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert><diffuse><color>1 0 0 1</color></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 200 0 0 0 0 100</float_array>
<technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node><instance_geometry url="#g"><bind_material><technique_common>
<instance_material symbol="s" target="#m"/></technique_common></bind_material></instance_geometry></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>)"},
                                             // In centimetres, which is FBX's own unit.
                                             MeshText{"a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Geometry: 1, "Geometry::a", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,200,0,0,0,100,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::a", "Mesh" {
    Version: 232
  }
  Material: 3, "Material::red", "" {
    ShadingModel: "phong"
    Properties70: {
      P: "DiffuseColor", "Color", "", "A",1,0,0
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
}
)"}};

}  // namespace spindrift
