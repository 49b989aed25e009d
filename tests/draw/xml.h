// Reading back an SVG document.
#pragma once

#include <expat.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "partita/runtime/math.h"

namespace partita::test {

struct Element {
  std::string tag;
  std::map<std::string, std::string> attributes{};
  std::string text{};

  [[nodiscard]] Vec2 place() const { return {std::stod(attributes.at("x")), std::stod(attributes.at("y"))}; }
};
using Elements = std::vector<Element>;

/// Fails the test unless `svg` is well-formed XML.
inline Elements parse(const std::string& svg) {
  Elements elements;
  XML_Parser parser = XML_ParserCreate(nullptr);
  XML_SetUserData(parser, &elements);
  XML_SetStartElementHandler(parser, [](void* list, const char* tag, const char** attributes) {
    Element& element = static_cast<Elements*>(list)->emplace_back(Element{tag});
    for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
  });
  XML_SetCharacterDataHandler(parser, [](void* list, const char* text, int size) {
    if (*text != '\n') static_cast<Elements*>(list)->back().text.append(text, size);
  });
  EXPECT_EQ(XML_Parse(parser, svg.data(), static_cast<int>(svg.size()), 1), XML_STATUS_OK);
  XML_ParserFree(parser);
  return elements;
}

inline Elements having(Elements elements, const std::string& attribute, std::string_view value) {
  std::erase_if(elements, [&](const Element& element) {
    return !element.attributes.contains(attribute) || element.attributes.at(attribute) != value;
  });
  return elements;
}

inline std::vector<std::string> texts_of(const Elements& elements) {
  std::vector<std::string> texts(elements.size());
  std::ranges::transform(elements, texts.begin(), &Element::text);
  return texts;
}

}  // namespace partita::test
