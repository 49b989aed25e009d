#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/files.h"
#include "formats/binary.h"
#include "formats/quake/bsp_layout.h"
#include "formats/text/scanner.h"
#include "partita/error.h"

namespace partita::quake {
namespace {

struct FieldWriter {
  char* at;
  bool is_wide;

  void plain(const auto&... fields) { ((std::memcpy(at, &fields, sizeof fields), at += sizeof fields), ...); }

  void index(auto... fields) { is_wide ? plain(fields...) : plain(static_cast<std::uint16_t>(fields)...); }

  void child(std::int32_t field) { index(field); }

  void bounds(const BspBounds& field) {
    if (is_wide) return plain(field);
    for (int axis = 0; axis < 3; ++axis) plain(static_cast<std::int16_t>(std::floor(field.min[axis])));
    for (int axis = 0; axis < 3; ++axis) plain(static_cast<std::int16_t>(std::ceil(field.max[axis])));
  }
};

void align_end(std::string& file) { file.resize(aligned_offset(file.size())); }

void append_lump(std::string& file, BspFormat /*format*/, const std::string& text) {
  file += text;
  file += '\0';
}

void append_lump(std::string& file, BspFormat /*format*/, const std::vector<std::uint8_t>& bytes) {
  file.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

template <class Record>
void append_lump(std::string& file, BspFormat format, const std::vector<Record>& records) {
  const std::size_t start = file.size();
  const bool is_wide = format == BspFormat::kBsp2;
  file.resize(start + records.size() * record_size<Record>(is_wide, is_wide));
  FieldWriter writer{&file[start], is_wide};
  for (const Record& record : records) lay_out(writer, record);
}

void append_lump(std::string& file, BspFormat /*format*/, const std::vector<std::optional<Miptex>>& textures) {
  if (textures.empty()) return;
  const std::size_t start = file.size();
  file.resize(start + 4 + 4 * textures.size());
  set_word(file, start, textures.size());
  for (std::size_t i = 0; i < textures.size(); ++i) {
    set_word(file, start + 4 + 4 * i, textures[i] ? file.size() - start : kMissingTexture);
    if (textures[i]) file += textures[i]->bytes();
    align_end(file);
  }
}

/// Appends what `append` does, and records its offset and size at `entry`.
template <class Append>
void append_listed(std::string& file, std::size_t entry, Append&& append) {
  const std::size_t start = file.size();
  append();
  set_word(file, entry, start);
  set_word(file, entry + 4, file.size() - start);
  align_end(file);
}

void append_extensions(std::string& file, const std::filesystem::path& path, const Bsp& bsp) {
  if (bsp.extensions.empty()) return;
  file += kBspxMagic;
  std::size_t entry = file.size() + 4;
  file.resize(entry + bsp.extensions.size() * kBspxEntrySize);
  set_word(file, entry - 4, bsp.extensions.size());
  for (const auto& extension : bsp.extensions) {
    const std::string& name = extension.first;
    if (name.size() >= kBspxNameSize) throw Error(path, "BSPX lump " + in_quotes(name), "the name is over 23 bytes");
    file.replace(entry, name.size(), name);
    append_listed(file, entry + kBspxNameSize, [&] { append_lump(file, bsp.format, extension.second); });
    entry += kBspxEntrySize;
  }
}

/// At least the size of the file. Growing into it would copy megabytes.
std::size_t room_for(const Bsp& bsp) {
  std::size_t size = kBspHeaderSize + 8;
  for_each_lump(bsp, [&](const char* /*name*/, const auto& lump) { size += lump.size() * sizeof lump[0] + 8; });
  for (const std::optional<Miptex>& texture : bsp.textures) size += texture ? texture->bytes().size() : 0;
  for (const auto& extension : bsp.extensions) size += kBspxEntrySize + aligned_offset(extension.second.size());
  return size;
}

/// The size of the largest coordinate, rounded up. -32,768 fits in 16 bits, so it counts as 32,767.
std::size_t reach_of(const BspBounds& bounds) {
  constexpr float kFar = 0x1p31F;
  float reach = 0;
  for (const Vec3f& corner : {bounds.min, bounds.max}) {
    for (const float value : {corner.x, corner.y, corner.z}) {
      reach = std::abs(value) < kFar ? std::max({reach, value, -value - 1}) : kFar;
    }
  }
  return static_cast<std::size_t>(std::ceil(reach));
}

}  // namespace

std::optional<Overflow> bsp29_overflow(const Bsp& bsp) {
  std::size_t face_planes = 0;
  std::size_t face_edges = 0;
  for (const BspFace& face : bsp.faces) {
    face_planes = std::max(face_planes, std::size_t{face.plane} + 1);
    face_edges = std::max<std::size_t>(face_edges, face.surfedges.count);
  }
  std::size_t reach = 0;
  for (const BspNode& node : bsp.nodes) reach = std::max(reach, reach_of(node.bounds));
  for (const BspLeaf& leaf : bsp.leaves) reach = std::max(reach, reach_of(leaf.bounds));

  // Engines read a face's plane, texinfo and number of edges as signed. Other planes have 32-bit indices.
  for (const Overflow& count : std::initializer_list<Overflow>{
           {"vertices", bsp.vertices.size(), 65535},
           {"faces", bsp.faces.size(), 65535},
           {"marksurfaces", bsp.marksurfaces.size(), 65535},
           {"leaves", bsp.leaves.size(), 32767},
           {"nodes and leaves", bsp.nodes.size() + bsp.leaves.size(), 65535},
           {"clipnodes", bsp.clipnodes.size(), 65520},
           {"planes up to the last that a face uses", face_planes, 32767},
           {"texinfos", bsp.texinfos.size(), 32767},
           {"edges on one face", face_edges, 32767},
           {"units from the origin to its bounds", reach, 32767},
       }) {
    if (count.count > count.limit) return count;
  }
  return std::nullopt;
}

std::string format_bsp(const std::filesystem::path& path, const Bsp& bsp) {
  validate_bsp(path, bsp);
  const bool is_wide = bsp.format == BspFormat::kBsp2;
  if (const std::optional<Overflow> over = is_wide ? std::nullopt : bsp29_overflow(bsp)) {
    throw Error(path, "",
                fmt::format("the level has {} {}, but BSP29 holds {}; use BSP2", over->count, over->what, over->limit));
  }

  std::string file(is_wide ? kBsp2Magic : kBsp29Magic);
  file.reserve(room_for(bsp));
  file.resize(kBspHeaderSize);
  std::size_t entry = 4;
  for_each_lump(bsp, [&](const char* /*name*/, const auto& lump) {
    append_listed(file, entry, [&] { append_lump(file, bsp.format, lump); });
    entry += 8;
  });
  append_extensions(file, path, bsp);
  if (file.size() > std::numeric_limits<std::int32_t>::max()) {
    throw Error(path, "", fmt::format("the level takes {} bytes, but a .bsp file holds 2 GB", file.size()));
  }
  return file;
}

void write_bsp(const std::filesystem::path& path, const Bsp& bsp) { write_file(path, format_bsp(path, bsp)); }

}  // namespace partita::quake
