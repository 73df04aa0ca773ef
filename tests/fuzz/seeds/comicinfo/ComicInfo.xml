<?xml version="1.0" encoding="utf-8"?>
<ComicInfo><Title>T &amp; <![CDATA[U]]></Title><Series>S</Series><Number>1</Number><Writer>A, B</Writer>
<LanguageISO>en</LanguageISO><Manga>YesAndRightToLeft</Manga>
<Pages><Page Image="0" Type="FrontCover" Bookmark="B"/><Page Image="2" DoublePage="true"/></Pages></ComicInfo>
