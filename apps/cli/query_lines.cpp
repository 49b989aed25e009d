#include "query_lines.h"

#include <charconv>
#include <numbers>
#include <optional>

#include "partita/error.h"
#include "partita/runtime/region.h"
#include "partita/runtime/slide.h"
#include "partita/runtime/visibility.h"
#include "report.h"

namespace partita::cli {
namespace {

/// Appends JSON. A library's document for each line would take longer than the query.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& text) : text_(text) {}

  template <class... Parts>
  void operator()(const Parts&... parts) {
    (write(parts), ...);
  }

 private:
  void write(const char* punctuation) { text_ += std::string_view(punctuation); }
  void write(bool flag) { flag ? write("true") : write("false"); }
  void write(std::uint32_t index) { index == kNone ? write("null") : write_digits(index); }
  void write(std::uint64_t count) { write_digits(count); }
  void write(Vec3 vector) { (*this)("[", vector.x, ",", vector.y, ",", vector.z, "]"); }

  void write(double number) {
    // Most normals are whole, and -0 is 0.
    if (std::abs(number) <= 1 && number == static_cast<int>(number)) return write_digits(static_cast<int>(number));
    std::isfinite(number) ? write_digits(number) : write("null");
  }

  void write(const std::vector<std::uint32_t>& indices) {
    write("[");
    for (std::size_t i = 0; i < indices.size(); ++i) (*this)(i == 0 ? "" : ",", indices[i]);
    write("]");
  }

  template <class Number>
  void write_digits(Number number) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    text_.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  }

  std::string& text_;
};

/// Reads the whole of its line before it writes anything, and throws `Error` if that is bad.
class QueryLine {
 public:
  QueryLine(const QueryScene& scene, Scanner words, Answers& answers)
      : scene_(scene), words_(words), answers_(answers), json_(answers.text) {}

  void answer() {
    if (words_.take_word("point")) return answer_point();
    if (words_.take_word("ray")) return answer_ray();
    if (words_.take_word("sees")) return answer_sees();
    if (words_.take_word("slide")) return answer_slide();
    if (words_.take_word("region")) return answer_region();
    if (const std::optional<Body> body = take_body()) return answer_sweep(*body);
    words_.fail_expecting("point, ray, box, sphere, capsule, slide, region or sees");
  }

 private:
  void answer_point() {
    form_ = "point X Y Z";
    Vec3 point{number(), number(), 0};
    if (scene_.trees.main.info.dimensions == 3 || words_.has_word()) point.z = number();
    finish();
    answers_.asked_solidity = true;
    json_(R"({"solid": )", is_solid(scene_.trees.for_solidity(), point), R"(, "leaf": )",
          locate_leaf(scene_.trees.main, point), "}\n");
  }

  void answer_ray() {
    form_ = "ray X Y Z X Y Z";
    const Hit hit = cast_ray(scene_.trees.main, path(), scene_.ray_blockers);
    write_hit(scene_.trees.main, hit);
    json_(hit.kind == HitKind::kStartSolid ? R"(, "start_solid": true)" : "", "}\n");
  }

  void answer_sweep(const Body& body) {
    form_ = "a body, then X Y Z X Y Z";
    const Hit hit = sweep(scene_.trees.for_bodies, body, path(), scene_.body_blockers);
    write_hit(scene_.trees.for_bodies, hit);
    json_(R"(, "start_solid": )", hit.kind == HitKind::kStartSolid, "}\n");
  }

  void answer_sees() {
    form_ = "sees X Y Z X Y Z";
    const Ray line = path();
    answers_.asked_sight = true;
    json_(R"({"visible": )", sees(scene_.for_sight, line.from, line.to), R"(, "audible": )",
          hears(scene_.for_sight, line.from, line.to), "}\n");
  }

  void answer_slide() {
    const Body body = required_body();
    form_ = "slide BODY X Y Z VX VY VZ SECONDS [up X Y Z] [step HEIGHT] [slope DEGREES]";
    const Vec3 position = vector();
    const Vec3 velocity = vector();
    const double seconds = size();
    const SlideOptions options = slide_options();
    const Slide moved = slide(scene_.trees.for_bodies, body, position, velocity, seconds, options);
    if (moved.kind == HitKind::kInvalid) throw Error("the move goes past 1e30");
    json_(R"({"position": )", moved.position, R"(, "velocity": )", moved.velocity, R"(, "hit": )",
          moved.kind != HitKind::kMiss, R"(, "on_ground": )", moved.on_ground, R"(, "stepped": )", moved.stepped,
          R"(, "ground_normal": )", moved.ground_normal, R"(, "wall_normal": )", moved.wall_normal,
          R"(, "start_solid": )", moved.kind == HitKind::kStartSolid, "}\n");
  }

  SlideOptions slide_options() {
    SlideOptions options{.up = scene_.up, .blockers = scene_.body_blockers};
    while (words_.has_word()) {
      if (words_.take_word("up")) {
        options.up = vector();
      } else if (words_.take_word("step")) {
        options.step_height = size();
      } else if (words_.take_word("slope")) {
        const double degrees = size();
        if (degrees > 90) throw Error("the slope must be from 0 to 90 degrees");
        options.steepest_ground = degrees * std::numbers::pi / 180;
      } else {
        words_.fail_expecting("up, step or slope");
      }
    }
    return options;
  }

  void answer_region() {
    const Body body = required_body();
    form_ = "region BODY X Y Z";
    const Vec3 center = vector();
    finish();
    const TreeView& tree = scene_.trees.main;
    std::vector<std::uint32_t> faces;
    std::vector<std::uint32_t> leaves;
    for_each_fragment_touching(tree, body, center,
                               [&](std::uint32_t fragment) { faces.push_back(input_face(tree, fragment)); });
    for_each_leaf_near(tree, body, center, [&](std::uint32_t leaf) { leaves.push_back(leaf); });
    std::ranges::sort(faces);
    faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
    const Hit stuck = sweep(scene_.trees.for_bodies, body, {center, center}, scene_.body_blockers);
    json_(R"({"faces": )", faces, R"(, "leaves": )", leaves, R"(, "solid": )", stuck.kind == HitKind::kStartSolid,
          "}\n");
  }

  void write_hit(const TreeView& tree, const Hit& hit) {
    json_(R"({"hit": )", static_cast<bool>(hit), R"(, "fraction": )", hit.fraction, R"(, "normal": )", hit.normal,
          R"(, "face": )", input_face(tree, hit.fragment));
  }

  std::optional<Body> take_body() {
    if (words_.take_word("box")) {
      form_ = "box HX HY HZ";
      return Body::box({size(), size(), size()});
    }
    if (words_.take_word("sphere")) {
      form_ = "sphere RADIUS";
      return Body::sphere(size());
    }
    if (!words_.take_word("capsule")) return std::nullopt;
    form_ = "capsule HX HY HZ RADIUS";
    const Vec3 half_axis = vector();
    return Body::capsule(half_axis, size());
  }

  Body required_body() {
    if (const std::optional<Body> body = take_body()) return *body;
    throw Error("expected box, sphere or capsule as the second word");
  }

  double number() {
    if (!words_.has_word()) throw Error(std::string("too few numbers for ") + form_);
    const double value = words_.number();
    if (std::abs(value) > kMaxCoordinate) throw Error("a number is larger than 1e30");
    return value;
  }

  double size() {
    const double value = number();
    if (value < 0) throw Error(std::string("a size or a time is negative in ") + form_);
    return value;
  }

  Vec3 vector() { return {number(), number(), number()}; }

  Ray path() {
    const Ray ray{vector(), vector()};
    finish();
    return ray;
  }

  void finish() {
    if (words_.has_word()) throw Error(in_quotes(words_.word()) + " is one word too many for " + form_);
  }

  const QueryScene& scene_;
  Scanner words_;
  Answers& answers_;
  JsonWriter json_;
  const char* form_ = "";
};

}  // namespace

Answers answer_lines(const QueryScene& scene, const TextFile& file, std::string_view lines, std::uint64_t first_line) {
  Answers answers;
  answers.text.reserve(2 * lines.size());
  for (std::uint64_t number = first_line; !lines.empty(); ++number) {
    std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
    const bool is_cut_short = line.size() > kLongestQueryLine && line.find('#') >= kLongestQueryLine;
    // Files that were joined have a byte-order mark each.
    while (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    Scanner words(file, line);
    if (!is_cut_short && !words.has_word()) continue;
    ++answers.queries;
    try {
      if (is_cut_short) throw Error("it is longer than " + std::to_string(kLongestQueryLine) + " bytes");
      QueryLine(scene, words, answers).answer();
    } catch (const Error& error) {
      ++answers.bad_lines;
      const std::string message = json_string("line " + std::to_string(number) + ": " + error.cause());
      JsonWriter(answers.text)(R"({"error": )", message.c_str(), R"(, "line": )", number, "}\n");
    }
  }
  return answers;
}

}  // namespace partita::cli
