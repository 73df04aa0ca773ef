<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.riffle.riffle</id>
  <name>Riffle</name>
  <summary>Read comics, manga and scanned books as if on paper</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Riffle developers</developer_name>
  <description>
    <p>
      Riffle opens a folder of images, a comic archive, a PDF, a DjVu, or an EPUB or Kindle comic as a book whose pages
      you drag to turn. It keeps your place in every book, never changes your files, and never uses the network.
    </p>
    <p>It can also order, crop and split a folder of scans, and pack it as a comic archive, a PDF, an EPUB or a flip-book for the web.</p>
  </description>
  <launchable type="desktop-id">riffle.desktop</launchable>
  <provides>
    <binary>riffle</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2027-01-04"/>
    <release version="0.1.1" date="2027-01-02"/>
  </releases>
</component>
