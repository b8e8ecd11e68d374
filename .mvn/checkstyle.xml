<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter; these rules are about substance. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="400"/></module>
  <!-- Error Prone asks for this name where a result is ignored on purpose. -->
  <module name="SuppressionSingleFilter"><property name="message" value="local variable .unused."/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"/>
    <module name="LocalVariableName"/>
    <module name="MethodLength"><property name="max" value="80"/></module>
    <module name="PackageName"><property name="format" value="^dev\.turnout(\.(?!util|common)[a-z]+)+$"/></module>
  </module>
</module>
