#include "formats/doom/art.h"

#include "formats/doom/fields.h"

namespace partita::doom {
namespace {

FieldReader fields_from(std::string_view bytes, std::size_t offset) {
  FieldReader fields(bytes);
  fields.bytes(offset);
  return fields;
}

void within_lump(const Wad* wad, const std::string& name, const auto& read) {
  try {
    read();
  } catch (const Error& error) {
    if (!error.place().empty()) throw;
    throw Error(wad->path, name, error.cause());
  }
}

}  // namespace

Art::Art(std::span<const Wad* const> wads) {
  for (const Wad* wad : wads) {
    bool among_flats = false;
    for (const Lump& lump : wad->lumps) {
      const std::string key = name_key(lump.name);
      if (key == "F_START" || key == "FF_START") among_flats = true;
      if (key == "F_END" || key == "FF_END") among_flats = false;
      (among_flats ? flat_lumps_ : lumps_)[key] = {wad, lump.bytes};
    }
  }
  if (lumps_["PLAYPAL"].bytes.size() >= 3 * 256UL) palette = lumps_["PLAYPAL"].bytes;
  if (lumps_["COLORMAP"].bytes.size() >= 32 * 256UL) colormap = lumps_["COLORMAP"].bytes;
  list_textures("TEXTURE1");
  list_textures("TEXTURE2");
}

void Art::list_textures(std::string_view lump) {
  const Found found = lumps_[std::string(lump)];
  if (found.bytes.empty()) return;
  within_lump(found.wad, std::string(lump), [&] {
    FieldReader offsets(found.bytes);
    for (std::uint32_t left = offsets.index(true); left > 0; --left) {
      FieldReader recipe = fields_from(found.bytes, offsets.index(true));
      const std::string key = name_key(recipe.name());
      // Engines take the first of a name.
      recipes_.try_emplace(key, Found{found.wad, recipe.bytes(recipe.left())});
    }
  });
}

void Art::add_patch(Bitmap& bitmap, std::size_t number, int left, int top) {
  const std::string name = name_key(fields_from(lumps_["PNAMES"].bytes, 4 + 8 * number).name());
  const Found patch = lumps_[name];
  if (patch.bytes.empty() || patch.bytes.starts_with("\x89PNG")) return;
  within_lump(patch.wad, name, [&] {
    const int width = FieldReader(patch.bytes).i16();
    for (int x = std::max(0, -left); x < std::min(width, bitmap.width - left); ++x) {
      FieldReader posts = fields_from(patch.bytes, fields_from(patch.bytes, 8 + 4 * x).index(true));
      for (int start = -1; start < bitmap.height - top;) {
        const int step = posts.get<std::uint8_t>();
        if (step == 255) break;
        // In a tall patch, a post that would not be lower counts from the last one.
        start = step <= start ? start + step : step;
        const int count = posts.get<std::uint8_t>();
        const std::string_view post = posts.bytes(count + 2).substr(1);
        for (int i = std::max(0, -top - start); i < std::min(count, bitmap.height - top - start); ++i)
          bitmap.texels[(left + x) * bitmap.height + top + start + i] = static_cast<std::uint8_t>(post[i]);
      }
    }
  });
}

const Bitmap* Art::wall(std::string_view name) {
  const std::string key = name_key(name);
  const auto found = recipes_.find(key);
  if (found == recipes_.end()) return nullptr;
  Bitmap& bitmap = walls_[key];
  if (!bitmap.texels.empty()) return &bitmap;
  within_lump(found->second.wad, "texture " + key, [&] {
    FieldReader recipe = fields_from(found->second.bytes, 4);
    bitmap.width = recipe.i16();
    bitmap.height = recipe.i16();
    if (std::min(bitmap.width, bitmap.height) < 1 || std::max(bitmap.width, bitmap.height) > 4096)
      throw Error("each side must be from 1 to 4096");
    bitmap.texels.assign(bitmap.width * bitmap.height, Bitmap::kHole);
    recipe.bytes(4);
    for (int patches = recipe.i16(); patches > 0; --patches) {
      const int left = recipe.i16();
      const int top = recipe.i16();
      add_patch(bitmap, recipe.index(), left, top);
      recipe.bytes(4);
    }
  });
  return &bitmap;
}

const Bitmap* Art::flat(std::string_view name) {
  constexpr int kSide = 64;
  const std::string key = name_key(name);
  const std::string_view rows = flat_lumps_[key].bytes;
  if (std::ssize(rows) < kSide * kSide) return nullptr;
  const auto [entry, is_new] = flats_.try_emplace(key, Bitmap{kSide, kSide});
  for (int i = 0; is_new && i < kSide * kSide; ++i)
    entry->second.texels.push_back(static_cast<std::uint8_t>(rows[i % kSide * kSide + i / kSide]));
  return &entry->second;
}

}  // namespace partita::doom
