#include "formats/doom/art.h"

#include "formats/doom/fields.h"

namespace partita::doom {
namespace {

FieldReader fields_from(std::string_view bytes, std::size_t offset) {
  FieldReader fields(bytes);
  fields.bytes(offset);
  return fields;
}

/// The size that a wall's record has after its name if it is Strife's, which lacks the fields that Doom never uses.
std::size_t strife_recipe_size(std::string_view recipe) { return 10 + 6 * fields_from(recipe, 8).index(); }

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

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
      const std::size_t start = offsets.index(true);
      const std::size_t next = left == 1 ? found.bytes.size() : FieldReader(offsets).index(true);
      const std::string key = name_key(fields_from(found.bytes, start).name());
      // Only its size tells that a record is Strife's, so such a one is kept with nothing after it.
      std::string_view recipe = found.bytes.substr(start + 8);
      if (next == start + 8 + strife_recipe_size(recipe)) recipe = recipe.substr(0, next - start - 8);
      // Engines take the first of a name.
      recipes_.try_emplace(key, Found{found.wad, recipe});
    }
  });
}

void Art::add_patch(Bitmap& bitmap, std::size_t number, int left, int top) {
  const std::string name = name_key(fields_from(lumps_["PNAMES"].bytes, 4 + 8 * number).name());
  const Found patch = lumps_[name];
  if (patch.bytes.empty() || is_png(patch.bytes)) return;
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
    const std::size_t unused = found->second.bytes.size() == strife_recipe_size(found->second.bytes) ? 0 : 4;
    recipe.bytes(unused);
    for (int patches = recipe.i16(); patches > 0; --patches) {
      const int left = recipe.i16();
      const int top = recipe.i16();
      add_patch(bitmap, recipe.index(), left, top);
      recipe.bytes(unused);
    }
  });
  return &bitmap;
}

const Bitmap* Art::flat(std::string_view name) {
  constexpr int kSide = 64;
  const std::string key = name_key(name);
  const std::string_view rows = flat_lumps_[key].bytes;
  if (std::ssize(rows) < kSide * kSide || is_png(rows)) return nullptr;
  const auto [entry, is_new] = flats_.try_emplace(key, Bitmap{kSide, kSide});
  for (int i = 0; is_new && i < kSide * kSide; ++i)
    entry->second.texels.push_back(static_cast<std::uint8_t>(rows[i % kSide * kSide + i / kSide]));
  return &entry->second;
}

}  // namespace partita::doom
