#include "host/angles.h"
#include "host/compare/picture_difference.h"
#include "host/io/json.h"
#include "host/io/mesh_file.h"
#include "host/io/png.h"
#include "support/exr_file.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Objects : public InFolder {
 protected:
  // Flat water, through a level lens of 200 pixels' focal length.
  static Scene on_glass(const Keys& keys) {
    const bool has_lens = std::ranges::any_of(keys, [](const std::string& key) { return key.starts_with("camera="); });
    return small_scene(
        "open-sea", (has_lens ? Keys{} : Keys{"camera.fov=90"}) +
                        Keys{"wind.speed=0", "waves.local.height=0", "output={width=400,height=300}", "foam.amount=0",
                             "camera={position=[0,3,0],pitch=0}", "sun={elevation=45,azimuth=90}"} +
                        keys);
  }

  // The box of the pixels that an object changes by a third or more, within some rows.
  static PixelBox<int> changed(const Light& with, const Light& without, int first_row, int end_row,
                               float share = 0.33f) {
    PixelBox<int> box{9999, 9999, -1, -1};
    for (int y = first_row; y < end_row; ++y) {
      for (int x = 0; x < with.width; ++x) {
        if (abs(with.at(x, y).y / without.at(x, y).y - 1) > share)
          box = {min(box.left, x), min(box.top, y), max(box.right, x), max(box.bottom, y)};
      }
    }
    return box;
  }

  static std::string refusal_of(const std::string& name, const std::string& text) {
    write_file(name, text);
    return refusal([&] { scene_with("open-sea", {"objects.a.mesh=" + name}); });
  }
};

TEST_F(Objects, ABoxAndItsImageAreWhereAMirrorPutsThemEvenIfItIsOutOfView) {
  const Keys box{"objects.a={mesh='box',floats=false,color=[0,0,0],scale=[6,2,0.01],position=[-5,3,-20]}",
                 "sun.azimuth=180", "water.scattering=[0,0,0]"};
  const Light with(on_glass(box));
  const Light without(on_glass({box[1], box[2]}));
  const PixelBox<int> direct = changed(with, without, 0, 175);
  const PixelBox<int> image = changed(with, without, 175, 300);
  fmt::print("image {} to {} by {} to {}\n", image.left, image.right + 1, image.top, image.bottom + 1);
  EXPECT_THAT((std::array{direct.left, direct.right + 1, direct.top, direct.bottom + 1}),
              ElementsAre(120, 180, 140, 160));
  EXPECT_THAT((std::array{image.left, image.right + 1, image.top, image.bottom + 1}), ElementsAre(120, 180, 200, 220));
  const Keys below{"camera.shift=[0,-0.45]"};
  EXPECT_EQ(changed(Light(on_glass(box + below)), Light(on_glass(Keys{box[1], box[2]} + below)), 0, 300).top, 20);
}

TEST_F(Objects, ShadeTheWaterAndOneAnotherAndShowThroughTheSurface) {
  const Keys above{"camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=40}", "water.type=tropical"};
  const Keys roof{"objects.roof={mesh='box',floats=false,scale=[4,0.1,8],position=[10,10,0]}"};
  const Keys floor{"objects.floor={mesh='box',floats=false,scale=[12,0.1,2],position=[0,1,3]}"};
  const Light bare(on_glass(above));
  const Light shaded(on_glass(above + roof + floor));
  EXPECT_LT(shaded.at(200, 130).y, 0.7f * bare.at(200, 130).y);
  EXPECT_NEAR(shaded.at(200, 100).y / bare.at(200, 100).y, 1, 1e-3);
  // 9 m below the roof, its shadow lies 9 m west.
  for (const int x : {192, 228}) EXPECT_LT(shaded.at(x, 180).y, 0.5f * shaded.at(170, 180).y);
  for (const int x : {187, 233}) EXPECT_NEAR(shaded.at(x, 180).y / shaded.at(170, 180).y, 1, 0.1);

  // Refraction lifts a plate: a ray 45 degrees down goes on at 32 from the vertical.
  const Keys look{"camera={position=[0,10,0],pitch=-45,fov=20}",
                  "water={absorption=[0.01,0.01,0.01],scattering=[0,0,0]}"};
  const PixelBox<int> plate = changed(
      Light(on_glass(look + Keys{"objects.a={mesh='box',floats=false,scale=[1,0.01,1],position=[0,-4,-12.503]}"})),
      Light(on_glass(look)), 0, 300);
  EXPECT_NEAR(0.5 * (plate.top + plate.bottom + 1), 150, 2);
}

TEST_F(Objects, NoWaterShowsInsideAnOpenHullAndFoamLiesAroundIt) {
  const Keys keys{"objects.a={mesh='boat',position=[0,0,0],draft=1}",
                  "camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=20}"};
  const Picture ids = draw(on_glass(keys), ViewMode::kId);
  for (int i = 0; i < 30 * 50; ++i) ASSERT_NE(pixel_at(ids, 185 + i % 30, 162 + i / 30).y, 255) << i;
  EXPECT_EQ(pixel_at(ids, 170, 180).y, 255);
  const Keys chop{"waves.local={height=0.4,period=9}"};
  const PixelBox<int> foam =
      changed(Light(on_glass(keys + chop + Keys{"foam.amount=1"})), Light(on_glass(keys + chop)), 0, 300);
  EXPECT_NEAR(foam.right - foam.left, 58, 10);
}

TEST_F(Objects, PassesLabelsAndMetadataAgreeWithGeometry) {
  write_file("s.toml", R"(
    wind.speed = 0
    waves.local.height = 0
    output = { width = 400, height = 300, fps = 1 }
    camera = { position = [0, 3, 0], pitch = 0, fov = 90 }
    objects.behind = { mesh = "sphere", position = [0, 0, 30] }
    [objects."é \"x\""]
    mesh = "box"
    category = "crate"
    scale = [4, 4, 0.002]
    heading = 0
    wake = false
    floats = false
    position = [{ time = 0, value = [5, 0, -20] }, { time = 1, value = [6, 0, -20] }])");
  ASSERT_EQ(run({"render", "s.toml", "-f", "1", "-o", "a.exr", "--aov", "id,normal,motion", "--labels", "l.json",
                 "--metadata", "m.json"})
                .status,
            0);
  const ExrFile file("a.exr");
  const auto at = [&](const char* channel) { return file.channels.at(channel)[170 * 400 + 250]; };
  EXPECT_EQ(at("id.Y"), 4);
  EXPECT_NEAR(at("Z"), 20, 0.01);
  EXPECT_NEAR(at("normal.Z"), 1, 0.01);
  EXPECT_NEAR(at("motion.X"), 10, 0.05);
  const Json labels = Json::parse(contents("l.json"));
  ASSERT_EQ(labels["annotations"].size(), 1U);
  EXPECT_EQ(labels["annotations"][0]["bbox"], Json({230, 160, 40, 20}));
  EXPECT_EQ(labels["annotations"][0]["area"], 800);
  EXPECT_EQ(labels["categories"][labels["annotations"][0]["category_id"].get<int>() - 1]["name"], "crate");
  EXPECT_EQ(Json::parse(contents("m.json"))["objects"][1]["name"], "é \"x\"");
  ASSERT_EQ(
      run({"render", "s.toml", "-f", "1", "-o", "a.png", "--labels", "k.json", "--set", "render.samples=4"}).status, 0);
  EXPECT_EQ(Json::parse(contents("k.json"))["annotations"], labels["annotations"]);
  EXPECT_EQ(run({"render", "s.toml", "-f", "1", "--labels", "k.json", "--metadata", "./k.json"}).status, 2);
}

TEST_F(Objects, ACameraFollowsOneByItsName) {
  const World world(small_scene("boat"));
  const Instant late = world.scene.instant(200);
  const Vec3d miss = world.viewpoint(late).eye - world.poses(late)[0].origin - world.scene.camera.position.at(late);
  EXPECT_LT(dot(miss, miss), 1e-12);
  EXPECT_THAT(refusal([] { scene_with("boat", {"camera.follow=lunch"}); }), HasSubstr("the nearest is \"launch\""));
}

TEST_F(Objects, AMeshLooksTheSameInEachFormatAndAsPeopleWriteIt) {
  const TriangleMesh square_mesh{
      {{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}}, std::vector<Vec3f>(4, {0, 0, 1}), {{0, 1, 2}, {0, 2, 3}}};
  const auto picture = [](const std::string& name) {
    return draw(on_glass({fmt::format("objects.a={{mesh='{}',position=[0,0,-6]}}", name), "sun.azimuth=160"}));
  };
  for (const std::string format : {".obj", ".gltf", ".glb"}) write_mesh("a" + format, format, square_mesh, "");
  write_file("B.OBJ",
             "\xEF\xBB\xBFv -1 0 0\r\nmtllib gone.mtl\r\nv 1 0 0\r\nv 1 2 0\r\nv -1 2 0\r\nusemtl x\r\nf -4 -3 -2 -1");
  const Picture expected = picture("a.obj");
  EXPECT_LT(measure_difference(expected, draw(on_glass({"sun.azimuth=160"}))).psnr, 35);
  for (const char* name : {"a.gltf", "a.glb", "B.OBJ"})
    EXPECT_GT(measure_difference(picture(name), expected).psnr, 60) << name;
  EXPECT_THAT(scene_with("open-sea", {"objects.a.mesh=B.OBJ"}).remarks, ElementsAre(HasSubstr("material file")));
  EXPECT_THAT(scene_with("open-sea", {"objects.a={mesh='a.obj',scale=1000}"}).remarks,
              ElementsAre(HasSubstr("millimetres")));
  EXPECT_THAT(scene_with("open-sea", {"objects.a={mesh='a.obj',scale=0.001}"}).remarks,
              ElementsAre(HasSubstr("check its scale")));

  Json moved = Json::parse(contents("a.gltf"));
  moved["nodes"].push_back({{"children", {0}},
                            {"translation", {0, 0, 5}},
                            {"rotation", {0, 0.7071068, 0, 0.7071068}},
                            {"scale", {2, 1, 1}}});
  moved["scenes"][0]["nodes"] = {1};
  write_file("moved.gltf", moved.dump());
  const Model model = read_model("moved.gltf");
  EXPECT_NEAR(model.vertices[1].position.z, 3, 1e-5);
  EXPECT_NEAR(model.vertices[1].normal.x, 1, 1e-5);
}

TEST_F(Objects, AGltfFilesPartsAreKnownByTheirNamesOnDisk) {
  write_mesh("a.gltf", ".gltf", {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3f>(3, {0, 0, 1}), {{0, 1, 2}}}, "");
  write_png("old paint.png", Picture(2, 2).view(), Encoding::kSrgb);
  Json file = Json::parse(contents("a.gltf"));
  file["images"] = {{{"uri", "old%20paint.png"}}};
  write_file("a.gltf", file.dump());
  EXPECT_THAT(read_model("a.gltf").parts, testing::Contains(std::filesystem::absolute("old paint.png")));
}

TEST(Textures, ColourIsAveragedAsLightAndFinishAsItIsStored) {
  Picture checks(2, 2);
  checks.pixels = {255, 255, 255, 0, 0, 0, 0, 0, 0, 255, 255, 255};
  EXPECT_NEAR(checks.resized(1, 1).pixels[1], 188, 1);
  EXPECT_NEAR(checks.resized(1, 1, false).pixels[1], 128, 1);
}

TEST_F(Objects, AConcaveFaceKeepsItsNotchFromWhicheverCornerItStarts) {
  const std::string outline = "v 5 0 5\nv 8 0 5\nv 8 0 8\nv 7 0 8\nv 7 0 6\nv 6 0 6\nv 6 0 8\nv 5 0 8\nf";
  for (int first = 0; first < 8; ++first) {
    std::string face;
    for (int i = 0; i < 8; ++i) face += fmt::format(" {}", (first + i) % 8 + 1);
    write_file("u.obj", fmt::format("{}{}\n", outline, face));
    const Model model = read_model("u.obj");
    float area = 0;
    for (const ModelTriangle& triangle : model.triangles) {
      const auto at = [&](int corner) { return model.vertices[triangle.corners[corner]].position; };
      area += abs(cross(at(1) - at(0), at(2) - at(0)).y) / 2;
    }
    EXPECT_EQ(area, 7) << first;
  }
}

TEST_F(Objects, ATextureIsTheRightWayUp) {
  Picture flag(2, 2);
  flag.pixels = {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0};
  write_png("flag.png", flag.view(), Encoding::kSrgb);
  write_file("a b.mtl", "newmtl m\nNs 0\nmap_Kd flag.png\n");
  write_file(
      "a.obj",
      "mtllib a b.mtl\nv -2 1 0\nv 2 1 0\nv 2 5 0\nv -2 5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 "
      "3/3 4/4\n");
  const Light light(on_glass({"objects.a={mesh='a.obj',floats=false,position=[0,0,-10]}", "sun.azimuth=180"}));
  EXPECT_GT(light.at(180, 130).x, 3 * max(light.at(180, 130).y, light.at(180, 130).z));
  EXPECT_GT(light.at(220, 130).y, 3 * max(light.at(220, 130).x, light.at(220, 130).z));
  EXPECT_GT(light.at(180, 170).z, 3 * max(light.at(180, 170).x, light.at(180, 170).y));
}

TEST_F(Objects, ABrokenMeshIsNamed) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  EXPECT_THAT(refusal([] { scene_with("open-sea", {"objects.a.mesh=none.obj"}); }), HasSubstr("none.obj"));
  for (const char* face : {"f 1 2 4\n", "f 1 2 3 9\n", "f 1 2 -7\n", "f 1//5 2//5 3//5\n"})
    EXPECT_THAT(refusal_of("a.obj", corners + face), AllOf(HasSubstr("a.obj"), HasSubstr("index"))) << face;
  for (const char* end : {"", "f 1 2", "v 1 1 1\nf 1 2 3"})
    EXPECT_THAT(refusal_of("a.obj", corners + end), HasSubstr("cut off")) << end;
  EXPECT_THAT(refusal_of("a.obj", corners + "v 0 nan 0\nf 1 2 4\n"), HasSubstr("line 4: \"v 0 nan 0\""));
  EXPECT_THAT(refusal_of("a.obj", "v 5e5 0 0\nv 5e5 9 0\nv 5e5 0 9\nf 1 2 3\n"), HasSubstr("from its origin"));
  write_mesh("a.glb", ".glb", {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3f>(3), {{0, 1, 3}}}, "");
  const std::string glb = contents("a.glb");
  EXPECT_THAT(refusal_of("a.glb", glb), HasSubstr("the index 3"));
  for (std::size_t size = 0; size < glb.size(); size += 7)
    EXPECT_THAT(refusal_of("a.glb", glb.substr(0, size)), HasSubstr("cut off"));
  write_mesh("a.glb", ".glb", {{{0, 0, 0}, {1, NAN, 0}, {0, 1, 0}}, std::vector<Vec3f>(3), {{0, 1, 2}}}, "");
  EXPECT_THAT(refusal_of("a.glb", contents("a.glb")), HasSubstr("nan"));
}

TEST_F(Objects, TwoHundredEachGetALabel) {
  Words job{"-f",       "1",
            "-s",       "400x200",
            "-o",       "a.png",
            "--labels", "l.json",
            "--set",    "waves.local.height=0.1",
            "--set",    "camera={position=[0,50,0],pitch=-90,projection='orthographic',extent=42}"};
  for (int i = 0; i < 200; ++i)
    job = job + Words{"--set", fmt::format("objects.o{}={{mesh='sphere',position=[{},0,{}]}}", i, i % 20 * 2 - 19,
                                           i / 20 * 2 - 9)};
  ASSERT_EQ(run_small("render", "open-sea", job).status, 0);
  const Json found = Json::parse(contents("l.json"))["annotations"];
  EXPECT_EQ(found.size(), 200U);
  for (const Json& one : found) EXPECT_NEAR(one["area"].get<double>(), kPi * square(200 / 42.0), 8);
}

}  // namespace
}  // namespace spindrift
