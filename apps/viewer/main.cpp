// partita-view, which `partita view` starts. Its arguments are names and values in turn, which that has checked.
#include <iostream>
#include <thread>

#include "answers.h"
#include "base/paths.h"
#include "base/programs.h"
#include "http.h"
#include "partita/error.h"

namespace partita::viewer {
namespace {

struct Settings {
  std::optional<std::filesystem::path> file;
  exhibit::ExhibitOptions options;
  Context context;
  int port = 0;
  bool opens_browser = false;
  bool prints_json = false;
};

void tell_user(std::string_view message) { std::cerr << "partita: " + located_message({}, "", message) + '\n'; }

Settings settings_from(std::span<char*> words) {
  if (words.empty() || words.size() % 2 != 0) throw Error("start this program with `partita view`");
  Settings settings;
  for (; !words.empty(); words = words.subspan(2)) {
    const std::string_view name = words[0];
    const std::string value = words[1];
    if (name == "file")
      settings.file = from_utf8(value);
    else if (name == "up")
      settings.options.up = value == "z" ? UpAxis::kZ : UpAxis::kY;
    else if (name == "palette")
      settings.options.palette = from_utf8(value);
    else if (name == "wad-folder")
      settings.options.wad_folders.push_back(from_utf8(value));
    else if (name == "iwad")
      settings.options.iwad = from_utf8(value);
    else if (name == "map")
      settings.options.map = value;
    else if (name == "port")
      settings.port = std::stoi(value);
    else if (name == "threads")
      settings.context.threads = static_cast<unsigned>(std::stoi(value));
    else if (name == "open")
      settings.opens_browser = value == "yes";
    else if (name == "json")
      settings.prints_json = value == "yes";
    else if (name == "warn")
      settings.context.on_warning = value == "yes" ? tell_user : nullptr;
    else
      throw Error("partita-view has no option `" + std::string(name) + "`; build it and partita together");
  }
  return settings;
}

/// A deep value would overflow the stack when it is copied.
Json parse_question(const std::string& body) {
  return Json::parse(body, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 8) throw Error("the request is nested too deeply");
    return true;
  });
}

void run_viewer(const Settings& settings) {
  std::shared_ptr<OpenFile> file;
  if (settings.file) {
    if (!is_file(*settings.file)) throw Error(*settings.file, "", "there is no such file");
    file = std::make_shared<OpenFile>(*settings.file, settings.options, settings.context);
  }
  const auto answer = [&](const std::string& name, const std::string& body) {
    const Json question = parse_question(body);
    if (name == "lesson") return answer_about_lesson(question);
    return file ? answer_about_file(*file, name, question) : Parcel().wrap(nullptr);
  };
  serve(settings.port, answer, [&](const std::string& address) {
    std::cout << (settings.prints_json ? Json{{"address", address}}.dump() : address) << std::endl;
    settings.context.warn("the viewer is at that address; Ctrl+C stops it");
    if (file) std::thread([file] { file->keep_loaded(); }).detach();
    if (!settings.opens_browser) return;
    std::thread([address, context = settings.context] {
      if (!open_in_browser(address)) context.warn("no browser could be opened, so paste the address into one");
    }).detach();
  });
}

}  // namespace
}  // namespace partita::viewer

int main(int argc, char** argv) try {
  using namespace partita::viewer;
  partita::use_plain_streams();
  run_viewer(settings_from(std::span(argv, static_cast<std::size_t>(argc)).subspan(std::min(argc, 1))));
  return 0;
} catch (const std::exception& error) {
  partita::viewer::tell_user(error.what());
  return 1;
}
