<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/divina+zip">
    <comment>Divina comic book</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.divina"/>
  </mime-type>
</mime-info>
